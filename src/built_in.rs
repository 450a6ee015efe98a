//! The domains, plugins and profiles that are built in.

use imvar_engine::Catalog;

/// Every domain, plugin and profile of the cargo features that are on.
///
/// To load plugins from libraries too, give it [`Catalog::workers`].
pub fn catalog() -> Catalog {
    let catalog = Catalog::default();
    #[cfg(feature = "garment")]
    let catalog = catalog
        .domain(imvar_garment::Garment)
        .profile("garment", include_str!("../configs/garment.toml"))
        .profile("garment-totals", include_str!("../configs/garment-totals.toml"))
        .plugin::<imvar_allowance::Allowance>()
        .plugin::<imvar_area::Area>()
        .plugin::<imvar_cloth::Cloth>()
        .plugin::<imvar_cutting::Cutting>()
        .plugin::<imvar_grading::Grading>()
        .plugin::<imvar_grain::Grain>()
        .plugin::<imvar_labels::Labels>()
        .plugin::<imvar_lines::Lines>()
        .plugin::<imvar_marks::Marks>()
        .plugin::<imvar_notches::Notches>()
        .plugin::<imvar_pieces::Pieces>()
        .plugin::<imvar_rest::Rest>()
        .plugin::<imvar_seam_rules::SeamRules>()
        .plugin::<imvar_seams::Seams>()
        .plugin::<imvar_shape::Shape>()
        .plugin::<imvar_soundness::Soundness>();
    #[cfg(feature = "cartography")]
    let catalog = catalog
        .domain(imvar_cartography::Cartography)
        .profile("cartography", include_str!("../configs/cartography.toml"))
        .plugin::<imvar_attributes::Attributes>()
        .plugin::<imvar_cells::Cells>()
        .plugin::<imvar_coverage::Coverage>()
        .plugin::<imvar_displacement::Displacement>()
        .plugin::<imvar_features::Features>()
        .plugin::<imvar_geodesic::Geodesic>()
        .plugin::<imvar_schema::Schema>()
        .plugin::<imvar_splits::Splits>()
        .plugin::<imvar_topology::Topology>()
        .plugin::<imvar_validity::Validity>();
    #[cfg(feature = "medical")]
    let catalog = catalog
        .domain(imvar_medical::Medical)
        .profile("medical", include_str!("../configs/medical.toml"))
        .profile("medical-cohort", include_str!("../configs/medical-cohort.toml"))
        .profile("medical-followup", include_str!("../configs/medical-followup.toml"))
        .plugin::<imvar_components::Components>()
        .plugin::<imvar_diameter::Diameter>()
        .plugin::<imvar_intensity::Intensity>()
        .plugin::<imvar_overlap::Overlap>()
        .plugin::<imvar_regions::Regions>()
        .plugin::<imvar_surface::Surfaces>();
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
