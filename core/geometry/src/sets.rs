/// Numbers from 0, in sets that can be joined.
///
/// ```
/// let mut sets = imvar_geometry::Sets::new(3);
/// assert!(sets.join(0, 2) && !sets.join(2, 0));
/// assert_eq!([0, 1, 2].map(|member| sets.root(member)), [0, 1, 0]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sets(Vec<u32>);

impl Sets {
    /// So many, each on its own.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds the next number, on its own.
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len() as u32);
        self.0.len() - 1
    }

    /// The least member of a member's set.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|member| self.root(member));
        self.0[a.max(b)] = a.min(b) as u32;
        a != b
    }
}
