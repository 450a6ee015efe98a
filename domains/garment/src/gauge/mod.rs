//! Measures every pattern of one model in the same terms, however its pieces are turned, laid out or named by side.
//!
//! | Step | Module |
//! |---|---|
//! | Take a piece's corners, notches and marks as landmarks | `figure` |
//! | Learn a template of each piece from accepted patterns | `calibration` |
//! | Turn a piece onto its template, and tell which landmark is which | `template` |
//! | Measure between the landmarks | `dimensions` |
//! | Draw what the norms expect | `expected` |

mod calibration;
mod dimensions;
mod expected;
mod figure;
mod template;

use figure::Figure;
use imvar_api::{Match, Scene};
use imvar_engine::{Gauge, Sample};
use imvar_geometry::assign;
use serde::{Deserialize, Serialize};
use template::{Placed, Template};

/// The pieces that the patterns of one model have.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Templates(Vec<Template>);

impl Templates {
    /// For each piece, the place of its template.
    fn identify(&self, figures: &[Figure]) -> Vec<Option<usize>> {
        let [templates, own] = [self.0.len(), figures.len()].map(|count| (0..count).collect::<Vec<_>>());
        let distances: Vec<Vec<_>> =
            self.0.iter().map(|template| figures.iter().map(|figure| template.distance(figure)).collect()).collect();
        let mut places = vec![None; figures.len()];
        for (template, figure) in assign(&templates, &own, 0.0, |&template, &figure| distances[template][figure]).pairs
        {
            places[figure] = Some(template);
        }
        places
    }

    /// Each piece on its template, if it has one.
    fn place<'f>(&'f self, figures: &'f [Figure]) -> Vec<Option<Placed<'f>>> {
        let places = figures.iter().zip(self.identify(figures));
        places.map(|(figure, template)| Some(self.0[template?].place(figure))).collect()
    }
}

impl Gauge for Templates {
    fn sample(&self, scene: &Scene) -> Sample {
        let (figures, mut sample) = (Figure::all(scene), Sample::default());
        for (figure, placed) in figures.iter().zip(self.place(&figures)) {
            let Some(placed) = placed else {
                let name = figure.object.name();
                let is_taken = self.0.iter().any(|template| template.name == name);
                sample.objects.push(if is_taken { format!("another {name}") } else { name.to_owned() });
                continue;
            };
            sample.objects.push(placed.template.name.clone());
            sample.numbers.extend(placed.numbers().into_iter().map(|(_, number)| number));
            sample.facts.extend(placed.facts());
        }
        sample
    }

    fn expected(&self, scene: &Scene, excesses: &[f64]) -> (Scene<'static>, Vec<Match>) {
        expected::scene(&self.0, &self.place(&Figure::all(scene)), excesses)
    }
}
