//! The engine's own loader, on an interface that has gained a field and a function. `.ci/plugins` builds it.

mod loader;

use imvar_api::Role;
use imvar_api::testing::{rectangle, scene};

fn main() -> Result<(), String> {
    let library = std::env::args().nth(1).ok_or("give the path of a library")?;
    let module = loader::load(library.as_ref())?;
    let scene = scene(|piece| _ = piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 100.0, 50.0)));
    let values: Vec<_> = module.measure("{}", &scene)?.iter().map(|reading| reading.value()).collect();
    println!("{values:?}, new function: {}", module.later().is_some());
    Ok(())
}
