//! A value that knows whether it has been touched since it was saved.

use std::ops::{Deref, DerefMut};

use serde::Serialize;

use crate::stored;

#[derive(Default)]
pub(crate) struct Tracked<T> {
    value: T,
    pub is_saved: bool,
}

impl<T: Serialize> Tracked<T> {
    pub(crate) fn saved(value: T) -> Self {
        Self { value, is_saved: true }
    }

    /// Its JSON, unless it is saved as it is and `only_changed` is set.
    pub(crate) fn write(&self, only_changed: bool) -> Option<String> {
        (!(only_changed && self.is_saved)).then(|| stored::write(&self.value))
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Whoever could change it is taken to have done so, so no change can be missed.
impl<T> DerefMut for Tracked<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.is_saved = false;
        &mut self.value
    }
}
