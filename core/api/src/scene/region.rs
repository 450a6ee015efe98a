use abi_stable::StableAbi;

/// The lattice that a scene's voxels lie on. A flat image has one slice.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
pub struct Grid {
    /// The number of columns, rows and slices.
    pub size: [u32; 3],
    /// The centre of the first voxel.
    pub origin: [f64; 3],
    /// The step from one column, one row and one slice to the next.
    pub steps: [[f64; 3]; 3],
    /// Whether `origin` and `steps` are in millimetres. If the file gives no spacing, they are in pixels.
    pub is_physical: bool,
}

impl Grid {
    /// The centre of the voxel at a column, row and slice.
    ///
    /// ```
    /// let steps = [[0.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 3.0]];
    /// let grid = imvar_api::Grid { size: [512, 512, 40], origin: [-10.0, 0.0, 0.0], steps, is_physical: true };
    /// assert_eq!(grid.centre([4, 2, 1]), [-8.0, 1.0, 3.0]);
    /// ```
    pub fn centre(&self, voxel: [u32; 3]) -> [f64; 3] {
        let offset =
            |axis: usize| voxel.iter().zip(self.steps).map(|(&n, step)| f64::from(n) * step[axis]).sum::<f64>();
        std::array::from_fn(|axis| self.origin[axis] + offset(axis))
    }
}

/// Neighbouring voxels of one row that belong to a region.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, StableAbi)]
pub struct Run {
    /// The slice.
    pub slice: u32,
    /// The row.
    pub row: u32,
    /// The first column.
    pub start: u32,
    /// The column after the last.
    pub end: u32,
}
