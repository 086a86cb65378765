//! Settings that win over a problem's own.

use super::Error;
use crate::check::setting_meant;
use crate::data::Term;
use crate::problem::{SettingError, Settings};
use crate::syntax::parse_term;

/// A key, and a value that it takes.
#[derive(Clone, Debug)]
pub struct Override {
    key: String,
    value: Term,
}

impl Override {
    /// `text` is the value as Prolog writes it.
    pub fn read(key: &str, text: &str) -> Result<Override, Error> {
        let value = parse_term(text).ok().and_then(|node| node.to_term()).unwrap_or(Term::NIL);
        match Settings::default().set(key, value) {
            Ok(()) => Ok(Override { key: key.into(), value }),
            Err(SettingError::BadValue { expects }) => Err(Error::BadSetting { key: key.into(), expects }),
            Err(SettingError::UnknownKey) => Err(Error::UnknownSetting { key: key.into(), meant: setting_meant(key) }),
        }
    }

    pub fn apply(&self, settings: &mut Settings) {
        settings.set(&self.key, self.value).expect("it was tried as it was read");
    }
}
