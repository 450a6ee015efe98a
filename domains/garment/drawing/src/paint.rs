//! Colours, and how they mix on paper.

/// What a line, a fill or a letter is painted with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    /// Red, green and blue. `None` for a gradient, a pattern or a picture, which has no one colour.
    pub(crate) colour: Option<[u8; 3]>,
    /// From 0 to 1.
    pub(crate) opacity: f32,
}

impl Paint {
    pub(crate) const BLACK: Self = Self { colour: Some([0; 3]), opacity: 1.0 };
    pub(crate) const MANY_COLOURS: Self = Self { colour: None, opacity: 1.0 };
    /// Stands for the opacity of what may let anything under it show: a pattern, a mask, or a blend mode.
    pub(crate) const SEE_THROUGH: f32 = 0.5;

    pub(crate) fn of_rgba([red, green, blue, alpha]: [u8; 4]) -> Self {
        Self { colour: Some([red, green, blue]), opacity: f32::from(alpha) / 255.0 }
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        Self { opacity: self.opacity * opacity, ..self }
    }

    /// Whether it can be seen on white paper. If not, it can only hide other ink or show on a colour.
    pub(crate) fn shows_on_paper(self) -> bool {
        Tone::WHITE.painted(self, 0).contrasts(Tone::WHITE)
    }
}

impl Default for Paint {
    fn default() -> Self {
        Self::BLACK
    }
}

/// The colour of one place on the paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tone([f32; 3]);

impl Tone {
    pub(crate) const WHITE: Self = Self([255.0; 3]);
    pub(crate) const BLACK: Self = Self([0.0; 3]);

    /// The tone once something is painted over it. `order` tells paints of many colours apart.
    pub(crate) fn painted(self, paint: Paint, order: u32) -> Self {
        // Such a paint counts as a colour beyond all real ones, and so contrasts with each of them.
        let beyond = || [1000.0 + 100.0 * (order % 1000) as f32; 3];
        let colour = paint.colour.map_or_else(beyond, |colour| colour.map(f32::from));
        Self(std::array::from_fn(|channel| self.0[channel] + (colour[channel] - self.0[channel]) * paint.opacity))
    }

    /// Whether an edge between two tones can be seen.
    pub(crate) fn contrasts(self, other: Self) -> bool {
        /// Of 255. Office printers put no toner down for a tint of under 5%.
        const FAINTEST: f32 = 12.0;
        self.0.iter().zip(other.0).any(|(own, other)| (own - other).abs() >= FAINTEST)
    }
}
