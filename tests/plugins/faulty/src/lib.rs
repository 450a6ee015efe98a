//! Fails in the way that its `fault` setting names, on a piece that is labelled "Bad" or on an awkward scene.
#![expect(unsafe_code, reason = "safe code cannot segfault")]

use std::sync::atomic::{AtomicU32, Ordering};

use imvar_api::{Harmless, Invariant, Metric, Metrics, Object, Result, Scene, Setting, SettingKind, Settings};

const NUMBER: Metric = Metric::new("number", "number", "");
const FAULT: Setting = Setting::new("fault", SettingKind::Text);

#[derive(Default)]
struct Faulty(String);

impl Invariant for Faulty {
    const NAME: &str = "faulty";
    const METRICS: &[Metric] = &[NUMBER];
    const SETTINGS: &[Setting] = &[FAULT];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        settings.text(FAULT).ok_or("it needs a `fault`")?.clone_into(&mut self.0);
        Ok(())
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        if self.0 == "empty" {
            scene.object(0);
        }
        for piece in scene.objects() {
            if piece.name() == "Bad" {
                self.fail()?;
            }
            let mut annotation = out.record(piece, NUMBER, self.number(piece));
            piece
                .outline()
                .and_then(|outline| outline.points().next())
                .into_iter()
                .for_each(|it| _ = annotation.at(it));
        }
        Ok(())
    }
}

impl Faulty {
    fn fail(&self) -> Result<()> {
        match self.0.as_str() {
            "error" => return Err("it has had enough".into()),
            "panic" => panic!("no sleeve"),
            "abort" => std::process::abort(),
            "exit" => std::process::exit(0),
            // SAFETY: none. Nothing is mapped at this address.
            "segfault" => unsafe { std::ptr::dangling_mut::<u64>().write_volatile(1) },
            "loop" => loop {
                std::thread::park();
            },
            "print" => print!("hello"),
            "eprint" => eprintln!("hello"),
            "flood" => (0..1_000_000).for_each(|_| println!("hello")),
            _ => {}
        }
        Ok(())
    }

    fn number(&self, piece: Object) -> f64 {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let length = piece.outline().map(|outline| outline.length());
        match self.0.as_str() {
            "count" => CALLS.fetch_add(1, Ordering::Relaxed).into(),
            "process" => std::process::id().into(),
            "unwrap" => length.expect("every piece has an outline"),
            "divide" => 1.0 / length.unwrap_or(1.0),
            "index" => piece.index() as f64,
            "window" => (length.unwrap_or_default() - 2554.0).abs(),
            "start" => piece.outline().and_then(|outline| outline.points().next()).map_or(0.0, |point| point.x),
            _ => length.unwrap_or_default(),
        }
    }
}

imvar_api::export!(Faulty);
