//! The plugin as a loadable library.

imvar_api::export!(imvar_intensity::Intensity);
