use std::array::from_fn;

use abi_stable::StableAbi;
use serde::{Deserialize, Serialize};

/// Two grids are one if no voxel is further than this share of itself from its twin. Headers round that much.
const SAME_VOXEL: f64 = 0.05;

/// The lattice that a scene's voxels lie on. A flat image has one slice.
///
/// Places in a patient have x towards the left, y towards the back and z towards the head, as in DICOM.
// The names of its fields are keys of the protocol.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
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

/// How the voxels of one grid are those of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lay {
    /// For each axis of the one, the axis of the other, and 1 or -1 for the way along it.
    pub(crate) axes: [(usize, i64); 3],
    origin: [i64; 3],
}

impl Lay {
    /// A voxel's column, row and slice in the other grid, which may be outside it.
    pub fn index(&self, voxel: [u32; 3]) -> [i64; 3] {
        let mut index = self.origin;
        self.axes.iter().zip(voxel).for_each(|(&(axis, way), steps)| index[axis] += way * i64::from(steps));
        index
    }
}

impl Grid {
    /// The centre of the voxel at a column, row and slice.
    ///
    /// ```
    /// let steps = [[0.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 3.0]];
    /// let grid = imvar_api::Grid { size: [512, 512, 40], origin: [-10.0, 0.0, 0.0], steps, is_physical: true };
    /// assert_eq!(grid.centre([4, 2, 1]), [-8.0, 1.0, 3.0]);
    /// assert_eq!(grid.index([-8.0, 1.0, 3.0]), [4.0, 2.0, 1.0]);
    /// assert_eq!(grid.voxel_size(), 0.75);
    /// ```
    #[inline]
    pub fn centre(&self, voxel: [u32; 3]) -> [f64; 3] {
        self.place(voxel.map(f64::from))
    }

    /// Like [`centre`](Self::centre), for places between the voxels too.
    #[inline]
    pub fn place(&self, index: [f64; 3]) -> [f64; 3] {
        from_fn(|axis| self.origin[axis] + dot(index, self.steps.map(|step| step[axis])))
    }

    /// The column, row and slice at a place.
    #[inline]
    pub fn index(&self, place: [f64; 3]) -> [f64; 3] {
        let across = |axis: usize| cross(self.steps[(axis + 1) % 3], self.steps[(axis + 2) % 3]);
        let offset = from_fn(|axis| place[axis] - self.origin[axis]);
        from_fn(|axis| dot(offset, across(axis)) / dot(self.steps[axis], across(axis)))
    }

    /// Whether it is an image of one slice, whose regions have an area and no volume.
    pub fn is_flat(&self) -> bool {
        self.size[2] == 1
    }

    /// The length of each step.
    pub fn spacing(&self) -> [f64; 3] {
        self.steps.map(|step| dot(step, step).sqrt())
    }

    /// The volume of a voxel or, in a flat image, the area of a pixel.
    pub fn voxel_size(&self) -> f64 {
        let normal = cross(self.steps[0], self.steps[1]);
        if self.is_flat() { dot(normal, normal).sqrt() } else { dot(normal, self.steps[2]).abs() }
    }

    /// How its voxels are those of another grid, if the two differ only in their extent and the order and direction of
    /// their axes.
    pub fn laid_on(&self, other: &Self) -> Option<Lay> {
        let origin = other.index(self.origin);
        let axes = from_fn(|own| {
            let next = other.index(self.centre(from_fn(|axis| u32::from(axis == own))));
            let axis = longest(from_fn(|axis| next[axis] - origin[axis]));
            (axis, if next[axis] < origin[axis] { -1 } else { 1 })
        });
        // Further apart than this, indices would not fit their type.
        let lay = Lay { axes, origin: origin.map(|index| index.round().clamp(-1e9, 1e9) as i64) };
        let agrees = |corner: usize| {
            let voxel = from_fn(|axis| if corner >> axis & 1 == 0 { 0 } else { self.size[axis].max(2) - 1 });
            let exact = other.index(self.centre(voxel));
            lay.index(voxel).into_iter().zip(exact).all(|(whole, exact)| (whole as f64 - exact).abs() < SAME_VOXEL)
        };
        (self.is_physical == other.is_physical && (0..8).all(agrees)).then_some(lay)
    }

    /// The same voxels in axial slices, as a radiologist sees them: columns towards the patient's left, rows towards the
    /// back, and slices towards the head. A flat image stays as it is.
    pub fn axial(&self) -> Self {
        if self.is_flat() {
            return *self;
        }
        let (mut axial, spacing) = (*self, self.spacing());
        let share = |axis: usize, way: usize| self.steps[axis][way] / spacing[axis];
        let up = longest(from_fn(|axis| share(axis, 2)));
        let (a, b) = ((up + 1) % 3, (up + 2) % 3);
        let order = if share(a, 0).abs() >= share(b, 0).abs() { [a, b, up] } else { [b, a, up] };
        let mut first = [0; 3];
        for (way, axis) in order.into_iter().enumerate() {
            let is_reversed = share(axis, way) < 0.0;
            first[axis] = if is_reversed { self.size[axis] - 1 } else { 0 };
            (axial.size[way], axial.steps[way]) =
                (self.size[axis], self.steps[axis].map(|it| if is_reversed { -it } else { it }));
        }
        Self { origin: self.centre(first), ..axial }
    }
}

#[inline]
fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn longest(vector: [f64; 3]) -> usize {
    (0..3).max_by(|&a, &b| vector[a].abs().total_cmp(&vector[b].abs())).unwrap_or_default()
}

/// Neighbouring voxels of one row that belong to a region. Two runs of a region never touch within a row.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, StableAbi, Serialize, Deserialize)]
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
