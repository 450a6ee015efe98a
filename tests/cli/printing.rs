//! Writes lines, in millimetres with y upward, as a PDF or a raster.

use kurbo::{Line, ParamCurveNearest, Point};

pub(crate) type Lines = Vec<Vec<(f64, f64)>>;

const POINTS_PER_MM: f64 = 72.0 / 25.4;

/// A piece with an allowance and a notch, that fits on 400 by 560 mm.
pub(crate) fn bodice(shoulder: f64) -> Lines {
    vec![
        vec![(30.0, 30.0), (330.0, 30.0), (370.0, 400.0), (250.0, shoulder), (30.0, 480.0), (30.0, 30.0)],
        vec![(20.0, 20.0), (339.0, 20.0), (380.5, 403.5), (253.5, shoulder + 10.5), (20.0, 488.5), (20.0, 20.0)],
        vec![(20.0, 200.0), (26.0, 200.0)],
    ]
}

pub(crate) fn as_svg(lines: &Lines) -> String {
    let points = |line: &Vec<(f64, f64)>| line.iter().map(|(x, y)| format!("{x},{}", 1500.0 - y)).collect::<Vec<_>>();
    let content: Vec<_> = lines.iter().map(|line| format!("<path d='M{}'/>", points(line).join(" "))).collect();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='1500mm' height='1500mm' viewBox='0 0 1500 1500' fill='none' \
         stroke='black'>{}</svg>",
        content.concat()
    )
}

/// The operators that draw them.
pub(crate) fn stroked(lines: &Lines) -> String {
    let step = |(index, (x, y)): (usize, &(f64, f64))| format!("{x} {y} {} ", if index == 0 { "m" } else { "l" });
    lines.iter().flat_map(|line| line.iter().enumerate().map(step).chain(["S\n".to_owned()])).collect()
}

pub(crate) struct Page {
    pub(crate) size_mm: (f64, f64),
    /// With a millimetre for its unit, Helvetica as `/F`, and the page's form as `/X`.
    pub(crate) content: String,
    pub(crate) form: String,
    /// More for its dictionary.
    pub(crate) keys: &'static str,
}

impl Page {
    pub(crate) fn new(size_mm: (f64, f64), content: String) -> Self {
        Self { size_mm, content, form: String::new(), keys: "" }
    }
}

pub(crate) fn pdf(pages: &[Page]) -> Vec<u8> {
    let stream = |keys: &str, content: &str| format!("<<{keys}/Length {}>>stream\n{content}\nendstream", content.len());
    let kids: Vec<_> = (0..pages.len()).map(|page| format!("{} 0 R", 3 + 3 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{}]>>", pages.len(), kids.join(" ")),
    ];
    for Page { size_mm, content, form, keys } in pages {
        let (number, [width, height]) = (objects.len() + 1, [size_mm.0, size_mm.1].map(|mm| mm * POINTS_PER_MM));
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]{keys}/Contents {} 0 R/Resources<</XObject<</X {} 0 R>>\
             /Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            number + 1,
            number + 2
        ));
        objects.push(stream("", &format!("{POINTS_PER_MM} 0 0 {POINTS_PER_MM} 0 0 cm 0.4 w\n{content}")));
        objects.push(stream("/Type/XObject/Subtype/Form/BBox[-5000 -5000 5000 5000]", form));
    }
    let (mut file, mut offsets) = ("%PDF-1.6\n".to_owned(), Vec::new());
    for (number, object) in (1..).zip(&objects) {
        offsets.push(format!("{:010} 00000 n \n", file.len()));
        file.extend([format!("{number} 0 obj\n{object}\nendobj\n")]);
    }
    let (size, table, start) = (objects.len() + 1, offsets.concat(), file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n")
        .into_bytes()
}

/// A page that holds nothing but the pixels of a black and white PNG.
pub(crate) fn pdf_of_a_scan(png: &[u8], size_mm: (f64, f64)) -> Vec<u8> {
    let greys = image::load_from_memory(png).unwrap().into_luma8();
    let (width, height) = greys.dimensions();
    let byte = |pixels: &[u8]| {
        format!("{:02x}", (0..8).fold(0, |byte, bit| byte << 1 | pixels.get(bit).map_or(1, |grey| grey >> 7)))
    };
    let bits: String = greys.chunks(width as usize).flat_map(|row| row.chunks(8).map(byte)).collect();
    let picture = format!("BI /W {width} /H {height} /CS /G /BPC 1 /F /AHx ID {bits}> EI");
    pdf(&[Page::new(size_mm, format!("{} 0 0 {} 0 0 cm {picture}", size_mm.0, size_mm.1))])
}

/// A grey PNG, with lines half a millimetre wide.
pub(crate) fn raster(lines: &Lines, size_mm: (f64, f64), dpi: f64, states_dpi: bool) -> Vec<u8> {
    const HALF_WIDTH_MM: f64 = 0.25;
    let scale = dpi / 25.4;
    let [width, height] = [size_mm.0, size_mm.1].map(|mm| (mm * scale) as usize);
    let (mut greys, reach) = (vec![255_u8; width * height], (HALF_WIDTH_MM * scale) as usize + 2);
    let place = |(x, y): (f64, f64)| Point::new(x * scale, (size_mm.1 - y) * scale);
    for line in lines.iter().flat_map(|line| line.windows(2)).map(|ends| Line::new(place(ends[0]), place(ends[1]))) {
        for step in 0..=line.length() as usize {
            let at = line.p0.lerp(line.p1, step as f64 / line.length().max(1.0));
            let around = |middle: f64| middle as usize - reach..=middle as usize + reach;
            for (x, y) in around(at.x).flat_map(|x| around(at.y).map(move |y| (x, y))) {
                if line.nearest(Point::new(x as f64, y as f64), 0.0).distance_sq.sqrt() <= HALF_WIDTH_MM * scale {
                    greys[y * width + x] = 0;
                }
            }
        }
    }
    let (mut bytes, to_a_metre) = (Vec::new(), (1000.0 * scale).round() as u32);
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_compression(png::Compression::Fastest);
    encoder.set_pixel_dims(states_dpi.then_some(png::PixelDimensions {
        xppu: to_a_metre,
        yppu: to_a_metre,
        unit: png::Unit::Meter,
    }));
    encoder.write_header().unwrap().write_image_data(&greys).unwrap();
    bytes
}
