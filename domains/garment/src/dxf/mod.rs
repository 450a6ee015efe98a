//! DXF.

use imvar_engine::ReadError;

use crate::conventions::Conventions;
use crate::piece::Piece;

pub(crate) fn read(_: &[u8], _: &Conventions) -> Result<(&'static str, Vec<Piece>), ReadError> {
    Err(ReadError::new("DXF cannot be read by this version"))
}
