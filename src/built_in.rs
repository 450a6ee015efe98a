//! The domains, plugins and profiles that are built in.

use imvar_engine::Catalog;

/// Every domain, plugin and profile of the cargo features that are on.
///
/// To load plugins from libraries too, give it [`Catalog::workers`].
pub fn catalog() -> Catalog {
    let catalog = Catalog::default();
    #[cfg(feature = "garment")]
    let catalog = catalog
        .domain(imvar_garment::Garment { glossary: include_str!("../configs/glossary/garment.toml") })
        .profile("garment", include_str!("../configs/garment.toml"))
        .profile("garment-totals", include_str!("../configs/garment-totals.toml"))
        .link(imvar_garment_plugins::all());
    // It comes before the domains that would take a picture for a map of heights, or for a mask.
    #[cfg(feature = "picture")]
    let catalog = catalog
        .domain(imvar_picture::Pictures)
        .profile("picture", include_str!("../configs/picture.toml"))
        .link(imvar_picture_plugins::all());
    #[cfg(feature = "cartography")]
    let catalog = catalog
        .domain(imvar_cartography::Cartography)
        .profile("cartography", include_str!("../configs/cartography.toml"))
        .link(imvar_cartography_plugins::all());
    #[cfg(feature = "medical")]
    let catalog = catalog
        .domain(imvar_medical::Medical)
        .profile("medical", include_str!("../configs/medical.toml"))
        .profile("medical-cohort", include_str!("../configs/medical-cohort.toml"))
        .profile("medical-followup", include_str!("../configs/medical-followup.toml"))
        .link(imvar_medical_plugins::all());
    catalog
}

/// The generator of suites that name none.
#[cfg(feature = "garment")]
pub const GENERATOR: Option<imvar_suite::BuiltIn> = Some(imvar_suite::BuiltIn {
    draw: |folder, model, inputs, tracing| {
        let (svg, trace) = imvar_drafter::draft_traced(folder, model, inputs, tracing);
        let is_script = model.extension().is_some_and(|extension| extension == "rhai");
        let advice = "\nIt was read as a script for the built-in drafter. For a program of your own, set [generator].";
        let failure = |error: imvar_drafter::DraftError| {
            let message = format!("{error}{}", if is_script { "" } else { advice });
            match error {
                imvar_drafter::DraftError::Refused { .. } => imvar_suite::Failure::Refused(message),
                _ => imvar_suite::Failure::Crashed(message),
            }
        };
        (svg.map_err(failure), trace)
    },
    survey: imvar_drafter::survey,
});
/// This build has no generator of its own.
#[cfg(not(feature = "garment"))]
pub const GENERATOR: Option<imvar_suite::BuiltIn> = None;
