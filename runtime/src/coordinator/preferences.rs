//! Keeping the player's preferences in step with the keyed data that stores them.

use std::sync::Arc;

use greenroom_protocol::{PreferenceChange, Preferences, store::Stored, value::Json};

use crate::format::{PREFERENCES_KEY, change_preferences, read_preferences};

#[derive(Clone, Default)]
pub(super) struct StoredPreferences {
    defaults: Arc<Preferences>,
    /// The data that the preferences were last read from.
    data: Arc<Json>,
    is_unwritten: bool,
    warnings: Vec<String>,
}

impl StoredPreferences {
    pub(super) fn new(defaults: Arc<Preferences>) -> Self {
        Self { defaults, ..Self::default() }
    }

    /// Returns the preferences if their data is not what it was.
    pub(super) fn read_if_changed(&mut self, stored: &Stored) -> Option<Preferences> {
        let data = stored.data.get(PREFERENCES_KEY).cloned().unwrap_or_default();
        if data == self.data {
            return None;
        }
        let (_, known) = read_preferences(&self.data, &self.defaults);
        let (preferences, warnings) = read_preferences(&data, &self.defaults);
        self.warnings.extend(warnings.into_iter().filter(|it| !known.contains(it)));
        self.data = data;
        Some(preferences)
    }

    /// Returns the new data, unless the change makes no difference.
    pub(super) fn change(&mut self, change: PreferenceChange) -> Option<Arc<Json>> {
        let mut data = Json::clone(&self.data);
        change_preferences(&mut data, change);
        let differs = data != *self.data;
        self.is_unwritten |= differs;
        differs.then(|| Arc::new(data))
    }

    /// Returns the data once after any number of changes, for the store to write.
    pub(super) fn take_unwritten(&mut self) -> Option<Arc<Json>> {
        std::mem::take(&mut self.is_unwritten).then(|| self.data.clone())
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
