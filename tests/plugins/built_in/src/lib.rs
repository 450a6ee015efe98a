//! The built-in plugin that the variable `BUILT_IN_PLUGIN` names, as a library. One for each would take long to link.
#![expect(unsafe_code, reason = "this is what `export!` writes, but for the choice of the plugin")]

use abi_stable::library::{__call_root_module_loader, CheckTypeLayout, LibHeader, RootModuleResult};
use imvar_api::abi::ModuleRef;

extern "C" fn construct() -> RootModuleResult {
    __call_root_module_loader(|| {
        let name = std::env::var("BUILT_IN_PLUGIN").expect("the test names a plugin");
        let all = [
            imvar_garment_plugins::all(),
            imvar_cartography_plugins::all(),
            imvar_medical_plugins::all(),
            imvar_picture_plugins::all(),
        ];
        let is_named = |module: &ModuleRef| module.describe().is_ok_and(|description| description.name == name);
        all.into_iter().flatten().find(is_named).expect("the plugin is built in")
    })
}

#[unsafe(no_mangle)]
// SAFETY: `construct` returns a `ModuleRef`, with its type erased.
static IMVAR_PLUGIN: LibHeader = unsafe { LibHeader::from_constructor::<ModuleRef>(construct, CheckTypeLayout::Yes) };
