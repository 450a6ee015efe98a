//! Has orders drawn, or finds their images, and judges each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, bail};
use imvar_engine::{
    Case, ComparedObject, Finding, Gauge, Listing, Measured, MetricValues, Profile, Severity, Status, Verdict, Versions,
};
use imvar_report::{Plot, Report};
use imvar_suite::{Added, Examiner, OnChange, OrderFolder, Row, Signature, Suite};
use rayon::prelude::*;

use super::learning::{Learned, without_name};
use super::{findings, plots};
use crate::GENERATOR;

/// What [`vet`] is to judge.
pub struct Orders<'o> {
    /// Their model, by its path or its stem.
    pub model: &'o str,
    /// Their inputs.
    pub rows: Vec<Row>,
    /// The rows that could not be read, each with a name for it and why. Each is an error of its own.
    pub faults: Vec<(String, String)>,
    /// A folder with an image for each, by its name. Without one, the suite's generator draws them.
    pub images: Option<&'o Path>,
    /// Which objects a case lists.
    pub listing: Listing,
    /// Ends the generators once it is set.
    pub stop: &'o AtomicBool,
    /// Is told, as each order is done, how many are done and how many there are.
    pub on_progress: &'o (dyn Fn(usize, usize) + Sync),
}

/// What [`vet`] found.
pub struct Vetted<'v> {
    /// A case for each order.
    pub report: Report,
    /// The accepted cases whose baselines could not be read, and why. The norms do without them.
    pub unreadable: Vec<(String, String)>,
    judge: Judge<'v>,
    model: String,
    /// By the name of its case.
    orders: HashMap<String, Order>,
    _drawn: OrderFolder,
}

struct Order {
    row: Row,
    image: PathBuf,
    /// Of each number of its sample.
    excesses: Vec<f64>,
}

struct Judge<'j> {
    profile: &'j Profile<'j>,
    learned: Learned,
    gauge: Option<Box<dyn Gauge>>,
    stem: String,
}

/// Judges new orders by the accepted cases of their model. It stores nothing but a cache of what it learned.
pub fn vet<'v>(suite: &Suite, profile: &'v Profile<'v>, orders: Orders) -> anyhow::Result<Vetted<'v>> {
    let Orders { model, rows, faults, images, listing, stop, on_progress } = orders;
    let accepted = suite.accepted(&[model.to_owned()], profile)?.pop().context("no model is named")?;
    let model = accepted.cases.first().map_or(model, |case| case.model()).to_owned();
    let own_profile = profile.variant(&accepted.stem);
    let learned = Learned::of(suite, own_profile, &accepted)?;
    let judge =
        Judge { profile: own_profile, gauge: own_profile.gauge(&learned.calibration), learned, stem: accepted.stem };

    let (drawn, done) = (suite.order_folder()?, AtomicUsize::new(0));
    let source = match images {
        Some(folder) => Source::Folder(folder, images_in(folder, own_profile)?),
        None => Source::Generator(Box::new(Examiner::new(suite, profile, GENERATOR, stop)?)),
    };
    let judged = rows.par_iter().map(|row| {
        let name = format!("{}/{}", judge.stem, row.name());
        let judged = source.image(&model, row, &drawn)?.and_then(|image| {
            let called = |error: String| {
                if images.is_some() { error } else { error.replace(&*image.to_string_lossy(), "its image") }
            };
            judge.judge(&name, row, &image, listing).map_err(called)
        });
        on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, rows.len());
        Ok(judged.map_or_else(
            |error| (judge.failed(&name, row, error), None),
            |(case, order, plots)| (case, Some((order, plots))),
        ))
    });
    let (mut cases, mut orders, mut plots) = (Vec::new(), HashMap::new(), HashMap::new());
    for (case, drawn) in judged.collect::<anyhow::Result<Vec<_>>>()? {
        if let Some((order, own_plots)) = drawn {
            orders.insert(case.name.clone(), order);
            plots.insert(case.name.clone(), own_plots);
        }
        cases.push(case);
    }
    cases.extend(faults.into_iter().map(|(name, why)| Case::failed(format!("{}/{name}", judge.stem), why)));
    let (report, unreadable) = (Report::of_orders(cases, plots), judge.learned.unreadable.clone());
    Ok(Vetted { report, unreadable, judge, model, orders, _drawn: drawn })
}

impl Vetted<'_> {
    /// Reads one of its orders again, for drawing. What the norms expect stands in the place of the baseline.
    pub fn versions(&self, case: &Case) -> Result<Versions, String> {
        let (order, profile) = (self.orders.get(&case.name).ok_or("It has no image.")?, self.judge.profile);
        match self.judge.gauge.as_deref().filter(|_| !order.excesses.is_empty()) {
            Some(gauge) => {
                Ok(Versions::against_expected(profile.scene(&case.name, &order.image)?, gauge, &order.excesses))
            }
            None => profile.versions(&case.name, None, Some(&order.image)),
        }
    }

    /// Makes cases of the orders with these names or, if none is named, of those that pass. Their images are the baselines.
    pub fn accept(&self, suite: &Suite, names: &[String], signature: &Signature) -> anyhow::Result<Added> {
        let find = |name: &String| {
            let order = self.orders.get(name).or_else(|| self.orders.get(&format!("{}/{name}", self.judge.stem)));
            order.with_context(|| format!("no order `{name}` has an image to accept"))
        };
        let mut orders = names.iter().map(find).collect::<anyhow::Result<Vec<_>>>()?;
        let passed = self.report.cases().iter().filter(|case| names.is_empty() && case.verdict == Verdict::Pass);
        orders.extend(passed.filter_map(|case| self.orders.get(&case.name)));
        let mut counts = Added::default();
        for Order { row, image, .. } in orders {
            let Added { added, updated, unchanged, .. } =
                suite.add_delivered((&self.model, row), image, self.judge.profile, signature, OnChange::Refuse)?;
            (counts.added, counts.updated, counts.unchanged) =
                (counts.added + added, counts.updated + updated, counts.unchanged + unchanged);
        }
        Ok(counts)
    }
}

impl Judge<'_> {
    fn fewest_cases(&self) -> usize {
        self.profile.vetting().fewest_cases.max(imvar_norms::FEWEST_CASES)
    }

    /// A slip in typing often makes a body that the generator refuses, so the order's inputs are still judged.
    fn failed(&self, name: &str, row: &Row, error: String) -> Case {
        let (norms, inputs) = (&self.learned.norms, without_name(row.inputs()));
        let doubts = if norms.cases() < self.fewest_cases() { Vec::new() } else { norms.doubts(&inputs) };
        Case { findings: doubts.iter().map(findings::of_doubt).collect(), ..Case::failed(name, error) }
    }

    fn judge(&self, name: &str, row: &Row, image: &Path, listing: Listing) -> Result<(Case, Order, Vec<Plot>), String> {
        let Self { profile, learned, .. } = self;
        let scene = profile.scene(name, image)?;
        let mut measured = profile.check_scene(image, &scene)?;
        let sample = profile.sample(image, &scene, self.gauge.as_deref(), &measured)?;
        let mut order = Order { row: row.clone(), image: image.to_owned(), excesses: Vec::new() };
        let (mut case, mut own_plots) = (Case { name: name.to_owned(), ..Case::default() }, Vec::new());

        let fewest = self.fewest_cases();
        if learned.norms.cases() < fewest {
            case.findings.push(findings::too_few(learned, &self.stem, fewest));
        } else {
            let (inputs, numbers) = (without_name(row.inputs()), learned.schema.row(&sample));
            let judgement = learned.norms.judge(&inputs, &numbers.numbers, &numbers.facts);
            let column = |number: &imvar_engine::Number| learned.schema.dimensions.get_index_of(&number.dimension);
            order.excesses.extend(
                sample.numbers.iter().map(|number| column(number).map_or(0.0, |column| judgement.excesses[column])),
            );
            (case.findings, case.deviation) =
                (findings::all(learned, &sample, &numbers, &judgement), judgement.share_used);
            own_plots = plots::of(learned, &inputs, &judgement);
        }
        let slip =
            case.findings.iter().map(|finding| finding.metric.clone()).find(|metric| metric == findings::UNLIKELY);
        for mut defect in std::mem::take(&mut measured.findings) {
            if learned.accepted_defects.contains(&(defect.object.clone(), defect.metric.clone())) {
                defect.severity = Severity::Note;
            }
            defect.object = defect.index.take().map(|index| sample.objects[index].clone());
            defect.explained_by = slip.clone().or(defect.explained_by);
            case.findings.push(defect);
        }
        case.findings.sort_by_key(|finding| !finding.stands());
        Ok((with_objects(case, &sample.objects, measured, listing), order, own_plots))
    }
}

/// Gives a case its verdict, and the status of each of its objects.
fn with_objects(mut case: Case, names: &[String], measured: Measured, listing: Listing) -> Case {
    let needs_review = |finding: &&Finding| finding.severity == Severity::Review;
    let missing =
        case.findings.iter().filter(|finding| finding.metric == "removed").filter_map(|finding| finding.object.clone());
    let own = names.iter().cloned().zip(measured.objects.into_iter().map(|object| object.metrics));
    let all: Vec<_> = own.chain(missing.map(|name| (name, MetricValues::default()))).collect();
    for (index, (name, metrics)) in all.into_iter().enumerate() {
        let mut about_it =
            case.findings.iter().filter(needs_review).filter(|finding| finding.object.as_ref() == Some(&name));
        let (status, count) = match about_it.next().map(|finding| finding.metric.as_str()) {
            Some("removed") => (Status::Removed, &mut case.counts.removed),
            Some("added") => (Status::Added, &mut case.counts.added),
            Some(_) => (Status::Modified, &mut case.counts.modified),
            None => (Status::Unchanged, &mut case.counts.unchanged),
        };
        *count += 1;
        case.objects.extend((listing == Listing::All || status != Status::Unchanged).then_some(ComparedObject {
            name,
            index,
            status,
            metrics,
        }));
    }
    let verdict =
        if case.findings.iter().any(|finding| needs_review(&finding)) { Verdict::Review } else { Verdict::Pass };
    Case { verdict, metrics: measured.metrics, ..case }
}

/// Where the images of orders come from.
enum Source<'s> {
    Generator(Box<Examiner<'s>>),
    /// With its images by their stems.
    Folder(&'s Path, HashMap<String, Vec<PathBuf>>),
}

impl Source<'_> {
    /// The inner error is the order's own.
    fn image(&self, model: &str, row: &Row, drawn: &OrderFolder) -> anyhow::Result<Result<PathBuf, String>> {
        Ok(match self {
            Self::Generator(examiner) => examiner.draw_order(model, row, drawn)?,
            Self::Folder(folder, images) => match images.get(row.name()).map_or(&[][..], Vec::as_slice) {
                [image] => Ok(image.clone()),
                [] => Err(format!("{}: no image there has the order's name", folder.display())),
                _ => Err(format!("{}: several images there have the order's name. Keep one.", folder.display())),
            },
        })
    }
}

fn images_in(folder: &Path, profile: &Profile) -> anyhow::Result<HashMap<String, Vec<PathBuf>>> {
    if !folder.is_dir() {
        bail!("{}: it is no folder", folder.display());
    }
    let mut images = HashMap::<_, Vec<_>>::new();
    for image in imvar_engine::files::find(folder, |path| profile.recognises(path)).images {
        images
            .entry(imvar_engine::files::stem(&image).to_string_lossy().into_owned())
            .or_default()
            .push(folder.join(image));
    }
    Ok(images)
}
