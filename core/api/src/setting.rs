use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A key that a profile may set to steer a plugin or a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setting<Text = &'static str> {
    /// The key.
    pub name: Text,
    /// The type of its value.
    pub kind: SettingKind,
    /// What it does, and what holds without it.
    #[serde(default)]
    pub meaning: Text,
}

impl Setting {
    /// A setting of the given type.
    pub const fn new(name: &'static str, kind: SettingKind) -> Self {
        Self { name, kind, meaning: "" }
    }

    /// Says what it does, and what holds without it.
    pub const fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }
}

/// The type of a [`Setting`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SettingKind {
    /// `true` or `false`.
    Flag,
    /// A finite number.
    Number,
    /// A string.
    Text,
    /// An array of strings. One string stands for a list of one.
    List,
    /// A table whose keys the user chooses and whose values are lists.
    Lists,
    /// A table whose keys the user chooses and whose values are finite numbers.
    Numbers,
    /// An array of boxes, each four finite numbers: the least x and y, then the greatest.
    Boxes,
}

impl SettingKind {
    pub(crate) fn admits(self, value: &Value) -> bool {
        let is_list =
            |value: &Value| value.as_array().map_or(value.is_string(), |items| items.iter().all(Value::is_string));
        let is_table_of =
            |admits: fn(&Value) -> bool| value.as_object().is_some_and(|table| table.values().all(admits));
        match self {
            Self::Flag => value.is_boolean(),
            Self::Number => value.is_number(),
            Self::Text => value.is_string(),
            Self::List => is_list(value),
            Self::Lists => is_table_of(is_list),
            Self::Numbers => is_table_of(Value::is_number),
            Self::Boxes => <Vec<[f64; 4]>>::deserialize(value).is_ok(),
        }
    }
}

/// The values that a profile gave to [`Setting`]s.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings(pub(crate) Map<String, Value>);

impl Settings {
    /// Gives a setting its value.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.to_owned(), value.into());
        self
    }

    /// Whether a [`SettingKind::Flag`] is set to true.
    pub fn flag(&self, setting: Setting) -> bool {
        self.0.get(setting.name).and_then(Value::as_bool).unwrap_or(false)
    }

    /// The value of a [`SettingKind::Number`].
    pub fn number(&self, setting: Setting) -> Option<f64> {
        self.0.get(setting.name)?.as_f64()
    }

    /// The value of a [`SettingKind::Text`].
    pub fn text(&self, setting: Setting) -> Option<&str> {
        self.0.get(setting.name)?.as_str()
    }

    /// The items of a [`SettingKind::List`].
    pub fn list(&self, setting: Setting) -> Vec<&str> {
        self.0.get(setting.name).map(strings).unwrap_or_default()
    }

    /// The keys and lists of a [`SettingKind::Lists`].
    pub fn lists(&self, setting: Setting) -> Vec<(&str, Vec<&str>)> {
        let table = self.0.get(setting.name).and_then(Value::as_object);
        table.into_iter().flatten().map(|(key, list)| (key.as_str(), strings(list))).collect()
    }

    /// The boxes of a [`SettingKind::Boxes`].
    pub fn boxes(&self, setting: Setting) -> Vec<[f64; 4]> {
        self.0.get(setting.name).and_then(|boxes| Vec::deserialize(boxes).ok()).unwrap_or_default()
    }

    /// The keys and numbers of a [`SettingKind::Numbers`].
    pub fn numbers(&self, setting: Setting) -> Vec<(&str, f64)> {
        let table = self.0.get(setting.name).and_then(Value::as_object);
        table.into_iter().flatten().filter_map(|(key, number)| Some((key.as_str(), number.as_f64()?))).collect()
    }
}

fn strings(value: &Value) -> Vec<&str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}
