/// A name in lower case, without its spaces and punctuation. Two spellings of one name fold to the same.
///
/// ```
/// assert_eq!(imvar_api::folded("FRONT_LEFT"), imvar_api::folded("Front left"));
/// ```
pub fn folded(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
