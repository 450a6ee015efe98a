//! A picture of how an image was read: each object by name, each line in its role, and what belongs to no object.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use imvar_api::{Affine, Leftover, Object, Path, Point, Role, Scene, Space};
use imvar_engine::{Handle, RestChange, RestEvent, RestWeight};
use quick_xml::escape::escape;
use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{counted, plain};

/// The longer side of the drawing, the room around it, the width of the key, and the height of a line there.
const DRAWING_PX: f64 = 1100.0;
const MARGIN_PX: f64 = 24.0;
const KEY_PX: f64 = 400.0;
const LINE_PX: f64 = 19.0;
/// More names cover the drawing, and more handles are more than a profile needs.
const MOST_NAMES: usize = 300;
const MOST_HANDLES: usize = 24;

/// What each class of line is called in the key, and its style.
const CLASSES: [(&str, &str, &str); 16] = [
    (
        "outline",
        "outline (seam line)",
        "stroke:#1c2330;stroke-width:1.6;fill:#f3e9d2;fill-opacity:.55;fill-rule:evenodd",
    ),
    ("region", "region", "fill:#2a7ab8;fill-opacity:.4"),
    ("line", "line", "stroke:#1c2330;stroke-width:1.4"),
    ("point", "point", "stroke:#1c2330;stroke-width:6"),
    ("cut-line", "cut line", "stroke:#8a5a00;stroke-dasharray:6 3"),
    ("inner-line", "inner line", "stroke:#1b7f4b;stroke-width:1.2"),
    ("grain", "grainline", "stroke:#1f5fd0;stroke-width:2.4"),
    ("fold", "fold", "stroke:#00a3b4;stroke-width:7;stroke-opacity:.5"),
    ("detail", "symbol, or line drawn again", "stroke:#6b7686;stroke-width:.7"),
    ("notch", "notch", "stroke:#8e24aa;stroke-width:7"),
    ("mark", "hole or button", "stroke:#e07b00;stroke-width:6"),
    ("furniture", "furniture", "stroke:#a9b1bc;stroke-width:1.2"),
    ("rest", "on no object", "stroke:#d81b3c;stroke-width:1.4"),
    ("other", "other", "stroke:#1c2330"),
    ("gone", "ink that the other version lacks", "stroke:#1764c0;stroke-width:3.2"),
    ("new", "ink that only the other version has", "stroke:#e8590c;stroke-width:3.2"),
];

/// What `show` found in an image.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reading {
    /// The names of its objects.
    pub objects: Vec<String>,
    /// How many things of each name belong to no object.
    pub rest: BTreeMap<String, usize>,
    /// Likewise for what is surely no part of the work.
    pub furniture: BTreeMap<String, usize>,
    /// What the reader is not sure of, such as whether a closed line is a piece.
    pub doubts: Vec<String>,
    /// The classes, ids and layers that a profile's `[reader]` can name, the most useful first.
    pub handles: Vec<Handle>,
    /// How many stretches of ink of each name differ in the version that it is shown against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_ink: Option<BTreeMap<String, usize>>,
    #[serde(skip)]
    scene: Scene<'static>,
    #[serde(skip)]
    changes: Vec<RestChange>,
}

impl Reading {
    /// From what [`Profile::survey`](imvar_engine::Profile::survey) gives.
    pub fn new(scene: Scene<'static>, mut handles: Vec<Handle>) -> Self {
        let count = |is_furniture: bool| {
            let mut counts = BTreeMap::new();
            let leftovers = scene
                .leftovers()
                .filter(|leftover| leftover.is_furniture() == is_furniture && leftover.doubt().is_none());
            leftovers.for_each(|leftover| *counts.entry(leftover.name().to_owned()).or_default() += 1);
            counts
        };
        // An id such as `path1234` is an editor's counter, and is another after the next edit.
        let is_counter =
            |name: &str| name.starts_with(char::is_alphabetic) && name.matches(char::is_numeric).count() > 1;
        handles.sort_by_key(|it| (is_counter(&it.name), std::cmp::Reverse(it.read_as.values().sum::<usize>())));
        let objects = scene.objects().map(|object| object.name().to_owned()).collect();
        Self {
            objects,
            rest: count(false),
            furniture: count(true),
            doubts: scene.doubts().map(str::to_owned).collect(),
            handles,
            changed_ink: None,
            scene,
            changes: Vec::new(),
        }
    }

    /// Adds the changes that [`Versions::rest`](imvar_engine::Versions::rest) gives, with this image as the baseline.
    #[must_use]
    pub fn against(self, changes: &[RestChange]) -> Self {
        let changes: Vec<_> = changes.iter().filter(|change| change.weight != RestWeight::Excused).cloned().collect();
        let mut counts = BTreeMap::new();
        for RestChange { event, name, .. } in &changes {
            *counts.entry(if *event == RestEvent::Overlapping { "overlap" } else { name }.to_owned()).or_default() += 1;
        }
        Self { changed_ink: Some(counts), changes, ..self }
    }

    /// Writes it for a terminal.
    pub fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        for (title, lines) in self.sections() {
            writeln!(out, "{title}")?;
            lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        Ok(())
    }

    /// The picture, as an SVG file.
    pub fn svg(&self) -> String {
        let mut canvas = Canvas::new(&self.scene, &self.changes);
        self.scene.leftovers().for_each(|leftover| canvas.leftover(leftover));
        self.scene.objects().for_each(|object| canvas.object(object));
        self.scene.objects().take(MOST_NAMES).for_each(|object| canvas.name(object));
        if self.changed_ink.is_some() {
            canvas.markup = format!("<g opacity='.3'>\n{}</g>\n", canvas.markup);
            self.changes.iter().for_each(|change| canvas.change(change));
        }

        let (left, mut y) = (canvas.size.x + 2.0 * MARGIN_PX, MARGIN_PX);
        let (mut style, mut key) = (String::new(), String::new());
        for (class, words, rules) in CLASSES.iter().filter(|(class, ..)| canvas.classes.contains(class)) {
            y += LINE_PX;
            let sample = if ["notch", "mark", "point"].contains(class) { "m14 0h0" } else { "h28" };
            _ = write!(style, ".{class}{{{rules}}}");
            _ = writeln!(key, "<path class='{class}' d='M{left:.0} {}{sample}'/>", y - 4.0);
            _ = writeln!(key, "<text x='{:.0}' y='{y}'>{words}</text>", left + 38.0);
        }
        for (title, lines) in self.sections().into_iter().skip(1) {
            y += LINE_PX;
            for (class, line) in [("title", title)].into_iter().chain(lines.into_iter().map(|line| ("", line))) {
                y += LINE_PX;
                _ = writeln!(key, "<text class='{class}' x='{left:.0}' y='{y}'>{}</text>", escape(shortened(&line)));
            }
        }
        let (width, height) = (left + KEY_PX, y.max(canvas.size.y + MARGIN_PX) + MARGIN_PX);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width:.0}' height='{height:.0}' viewBox='0 0 {width:.0} {height:.0}'>\n\
             <style>path{{fill:none;stroke-linecap:round;stroke-linejoin:round}}{style}\
             text{{font:13px sans-serif;fill:#1c2330}}.title,.name{{font-weight:700}}.name{{text-anchor:middle}}\
             .name,.words{{paint-order:stroke;stroke:#fff;stroke-width:3}}\
             .words{{font-size:10px;fill:#d81b3c}}.words.quiet{{fill:#7d8794}}\
             .was,.is{{font-size:13px;fill:#1764c0}}.is{{fill:#e8590c;translate:0 14px}}</style>\n\
             <rect width='100%' height='100%' fill='#fff'/>\n{}{key}</svg>\n",
            canvas.markup
        )
    }

    fn sections(&self) -> Vec<(String, Vec<String>)> {
        let tally =
            |counts: &BTreeMap<String, usize>| counts.iter().map(|(name, count)| format!("{name}: {count}")).collect();
        let handle = |Handle { name, read_as, .. }: &Handle| {
            let uses: Vec<_> = read_as.iter().map(|(role, count)| format!("{count} {role}")).collect();
            format!("{name}: {}", uses.join(", "))
        };
        let changed = |counts: &BTreeMap<_, _>| if counts.is_empty() { vec!["none".to_owned()] } else { tally(counts) };
        let sections: [(_, Vec<_>, _); 6] = [
            (counted(self.objects.len(), "object"), self.objects.clone(), MOST_NAMES),
            ("Changed ink".to_owned(), self.changed_ink.as_ref().map(changed).unwrap_or_default(), usize::MAX),
            ("Doubts".to_owned(), self.doubts.clone(), MOST_HANDLES),
            ("The rest".to_owned(), tally(&self.rest), usize::MAX),
            ("Furniture".to_owned(), tally(&self.furniture), usize::MAX),
            (
                "Classes, ids and layers for a profile's [reader]".to_owned(),
                self.handles.iter().map(handle).collect(),
                MOST_HANDLES,
            ),
        ];
        let shown = sections.into_iter().enumerate().filter(|(place, (_, lines, _))| *place == 0 || !lines.is_empty());
        let cut_short = |(_, (title, lines, most)): (_, (_, Vec<String>, usize))| {
            let more = lines.len().checked_sub(most).filter(|&more| more > 0).map(|more| format!("and {more} more"));
            (title, lines.iter().take(most).map(|line| plain(line)).chain(more).collect())
        };
        shown.map(cut_short).collect()
    }
}

fn shortened(text: &str) -> String {
    const MOST_LETTERS: usize = 56;
    text.char_indices().nth(MOST_LETTERS).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// A scene on its way into pixels.
struct Canvas {
    to_pixels: Affine,
    size: imvar_api::Vec2,
    markup: String,
    classes: Vec<&'static str>,
}

impl Canvas {
    fn new(scene: &Scene, changes: &[RestChange]) -> Self {
        let of_objects = scene.objects().flat_map(places);
        let of_leftovers = scene.leftovers().flat_map(|leftover| leftover.paths()).flat_map(|path| path.points());
        let of_changes = changes.iter().flat_map(|change| change.lines.iter().flatten().flatten().copied());
        let (least, most) = corners(of_objects.chain(of_leftovers).chain(of_changes)).unwrap_or_default();
        let stretch = match (scene.space(), scene.grid()) {
            (Space::GLOBE, _) => Affine::scale_non_uniform(least.midpoint(most).y.to_radians().cos().max(0.1), -1.0),
            (_, Some(grid)) => Affine::scale_non_uniform(grid.spacing()[0], grid.spacing()[1]),
            _ => Affine::FLIP_Y,
        };
        let (least, most) = corners([stretch * least, stretch * most]).unwrap_or_default();
        let scale = DRAWING_PX / (most.x - least.x).max(most.y - least.y).max(f64::EPSILON);
        let to_pixels =
            stretch.then_translate(-least.to_vec2()).then_scale(scale).then_translate((MARGIN_PX, MARGIN_PX).into());
        Self { to_pixels, size: (most - least) * scale, markup: String::new(), classes: Vec::new() }
    }

    fn object(&mut self, object: Object) {
        let class = |path: &Path| if path.role() == Role::HOLE { Role::OUTLINE } else { path.role() }.name();
        for (name, ..) in CLASSES {
            self.lines(
                name,
                object.name(),
                object.paths().filter(|path| class(path) == name).map(|it| it.points().collect()),
            );
        }
        // A region is seen through all its slices.
        let mut rows: Vec<_> = object.runs().iter().map(|run| [run.row, run.start, run.end]).collect();
        rows.sort_unstable();
        rows.dedup_by(|next, row| {
            let overlaps = next[0] == row[0] && next[1] <= row[2];
            row[2] = if overlaps { row[2].max(next[2]) } else { row[2] };
            overlaps
        });
        let strip = |[row, start, end]: [f64; 3]| {
            [(start, row), (end, row), (end, row + 1.0), (start, row + 1.0)].map(Point::from)
        };
        self.lines("region", object.name(), rows.into_iter().map(|row| strip(row.map(f64::from)).into()));
    }

    fn leftover(&mut self, leftover: Leftover) {
        let (class, tone) = if leftover.is_furniture() { ("furniture", "words quiet") } else { ("rest", "words") };
        match (leftover.text(), leftover.paths().flat_map(|it| it.points()).next()) {
            (Some(text), Some(at)) => self.text(tone, at, text),
            _ => self.lines(class, leftover.name(), leftover.paths().map(|path| path.points().collect())),
        }
    }

    fn change(&mut self, RestChange { event, name, lines, text, spot, .. }: &RestChange) {
        let spots = spot.map(|spot| [spot.from, spot.to].map(|[x, y, _]| Point::new(x, y)));
        for (side, (class, tone)) in [("gone", "words was"), ("new", "words is")].into_iter().enumerate() {
            self.lines(class, name, lines[side].iter().cloned());
            if let Some((text, spots)) = text[side].as_ref().zip(spots) {
                self.text(tone, spots[side], text);
            }
        }
        if let Some([at, _]) = spots.filter(|_| *event == RestEvent::Overlapping) {
            self.text("words is", at, &format!("overlaps {name}"));
        }
    }

    fn name(&mut self, object: Object) {
        if let Some((least, most)) = corners(places(object)) {
            self.text("name", least.midpoint(most), object.name());
        }
    }

    /// A viewer shows the title where the mouse rests on the lines.
    fn lines(&mut self, class: &'static str, title: &str, lines: impl Iterator<Item = Vec<Point>>) {
        let mut data = String::new();
        for line in lines {
            let mut pixels: Vec<_> =
                line.iter().map(|&it| self.to_pixels * it).map(|it| format!("{:.1} {:.1}", it.x, it.y)).collect();
            pixels.dedup();
            _ = write!(data, "M{}{}", pixels.join(" "), if pixels.len() == 1 { "h0" } else { "" });
        }
        if !data.is_empty() {
            self.classes.extend((!self.classes.contains(&class)).then_some(class));
            _ = writeln!(
                self.markup,
                "<path class='{class}' d='{data}'><title>{}</title></path>",
                escape(plain(title))
            );
        }
    }

    fn text(&mut self, class: &str, at: Point, text: &str) {
        let Point { x, y } = self.to_pixels * at;
        _ = writeln!(
            self.markup,
            "<text class='{class}' x='{x:.1}' y='{y:.1}'>{}</text>",
            escape(shortened(&plain(text)))
        );
    }
}

fn places(object: Object) -> impl Iterator<Item = Point> {
    let runs = object.runs().iter().flat_map(|run| [(run.start, run.row), (run.end, run.row + 1)]);
    object.paths().flat_map(|path| path.points()).chain(runs.map(|(x, y)| Point::new(x.into(), y.into())))
}

fn corners(points: impl IntoIterator<Item = Point>) -> Option<(Point, Point)> {
    let widen = |a: (Point, Point), b: (Point, Point)| {
        (Point::new(a.0.x.min(b.0.x), a.0.y.min(b.0.y)), Point::new(a.1.x.max(b.1.x), a.1.y.max(b.1.y)))
    };
    points.into_iter().map(|point| (point, point)).reduce(widen)
}
