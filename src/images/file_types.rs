//! The types of file that hold an image, so that one that cannot be read gets a message that says what to do.

use std::path::Path;

use imvar_engine::files::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileType {
    pub(super) format: &'static str,
    /// How to have it read.
    way_out: &'static str,
}

const OTHER_PROFILE: &str = "Use a profile that reads it";
const AS_DRAWING: &str = "Export it as SVG, DXF or PDF";
const AS_PICTURE: &str = "Save it as PNG or TIFF";
const AS_MAP: &str = "Convert it to GeoPackage, as with `ogr2ogr map.gpkg FILE`";
const AS_TIFF: &str = "Convert it to TIFF, as with `gdal_translate FILE image.tif`";
const AS_VOLUME: &str = "Convert it to NIfTI";
const AS_SOURCE: &str = "Export the pattern, map or mask that it was made from";

/// Extensions, format and way out. It counts only for a file that the profile in use does not take.
const TYPES: &[(&str, &str, &str)] = &[
    // These are read, but not by every profile.
    ("svg svgz", "SVG", OTHER_PROFILE),
    ("dxf", "DXF", OTHER_PROFILE),
    ("pdf", "PDF", OTHER_PROFILE),
    ("hpgl hpg hgl plt", "HPGL", OTHER_PROFILE),
    ("geojson geojsonl geojsons", "GeoJSON", OTHER_PROFILE),
    ("gpkg", "GeoPackage", OTHER_PROFILE),
    ("shp shz", "Shapefile", OTHER_PROFILE),
    ("dbf", "dBASE", "Keep it beside its .shp, and use a profile that reads that"),
    ("fgb", "FlatGeobuf", OTHER_PROFILE),
    ("nii", "NIfTI", OTHER_PROFILE),
    ("nrrd nhdr", "NRRD", OTHER_PROFILE),
    ("mha mhd", "MetaImage", OTHER_PROFILE),
    ("dcm dicom ima", "DICOM", OTHER_PROFILE),
    ("tif tiff", "TIFF", OTHER_PROFILE),
    ("png", "PNG", OTHER_PROFILE),
    ("jpg jpeg", "JPEG", OTHER_PROFILE),
    ("webp", "WebP", OTHER_PROFILE),
    ("kml kmz", "KML", OTHER_PROFILE),
    ("gml", "GML", OTHER_PROFILE),
    ("gpx", "GPX", OTHER_PROFILE),
    ("topojson", "TopoJSON", OTHER_PROFILE),
    ("tab mif", "MapInfo", OTHER_PROFILE),
    ("gdbtable", "File Geodatabase", OTHER_PROFILE),
    ("geoparquet parquet", "Parquet", OTHER_PROFILE),
    ("osm", "OpenStreetMap", OTHER_PROFILE),
    ("pmtiles", "PMTiles", OTHER_PROFILE),
    ("mbtiles", "MBTiles", OTHER_PROFILE),
    // Drawings and patterns.
    ("ai", "Illustrator", AS_DRAWING),
    ("eps epsf ps", "PostScript", AS_DRAWING),
    ("cdr", "CorelDRAW", AS_DRAWING),
    ("afdesign", "Affinity Designer", AS_DRAWING),
    ("odg", "OpenDocument Drawing", AS_DRAWING),
    ("emf wmf", "Windows Metafile", AS_DRAWING),
    ("cgm", "CGM", AS_DRAWING),
    ("dwg", "DWG", AS_DRAWING),
    ("dwf dwfx", "DWF", AS_DRAWING),
    ("dgn", "DGN", AS_DRAWING),
    ("hp2", "HP-GL/2", "If it is a plot, name it .plt"),
    ("aam astm", "AAMA or ASTM", "If it is DXF inside, name it .dxf"),
    ("val", "Valentina", "Export it as SVG or DXF, or let a suite do that: imvar init --example valentina"),
    ("sm2d", "Seamly2D", AS_DRAWING),
    ("pds", "Optitex", AS_DRAWING),
    ("mdl iba", "Lectra", AS_DRAWING),
    ("zprj zpac", "CLO", AS_DRAWING),
    ("step stp", "STEP", AS_DRAWING),
    ("iges igs", "IGES", AS_DRAWING),
    ("stl", "STL", AS_SOURCE),
    ("ply", "PLY", AS_SOURCE),
    ("gltf glb", "glTF", AS_SOURCE),
    // Pictures.
    ("jpe jfif", "JPEG", AS_PICTURE),
    ("jp2 j2k jpx", "JPEG 2000", AS_PICTURE),
    ("jxl", "JPEG XL", AS_PICTURE),
    ("gif", "GIF", AS_PICTURE),
    ("bmp", "BMP", AS_PICTURE),
    ("avif heic heif", "HEIF", AS_PICTURE),
    ("pbm pgm ppm pnm", "Netpbm", AS_PICTURE),
    ("tga", "Targa", AS_PICTURE),
    ("exr", "OpenEXR", AS_PICTURE),
    ("psd", "Photoshop", AS_PICTURE),
    ("xcf", "GIMP", AS_PICTURE),
    // Maps.
    ("mvt pbf", "map tile", AS_MAP),
    ("e00", "ArcInfo", AS_MAP),
    ("las laz", "LAS", AS_SOURCE),
    ("ecw sid", "ECW or MrSID", AS_TIFF),
    ("nc", "NetCDF", AS_TIFF),
    ("grib grb grib2 grb2", "GRIB", AS_TIFF),
    // Scans.
    ("raw zraw img", "raw image", "Keep it beside its header, and give that"),
    ("hdr", "Analyze", AS_VOLUME),
    ("mgh mgz", "FreeSurfer", AS_VOLUME),
    ("mnc", "MINC", AS_VOLUME),
    ("gipl", "GIPL", AS_VOLUME),
    ("par rec", "PAR/REC", AS_VOLUME),
    ("vtk vti", "VTK", AS_VOLUME),
    ("svs ndpi czi lsm nd2", "microscope", AS_PICTURE),
];

impl FileType {
    /// By the extension, or by the one before `.gz`.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let unpacked = if has_extension(path, &["gz"]) { Path::new(path.file_stem()?) } else { path };
        let found =
            TYPES.iter().find(|(extensions, ..)| extensions.split(' ').any(|it| has_extension(unpacked, &[it])));
        found.map(|&(_, format, way_out)| Self { format, way_out })
    }

    /// Why such a file has no verdict, and what to do.
    pub(super) fn refusal(self) -> String {
        format!("{} files cannot be read here. {}.", self.format, self.way_out)
    }
}
