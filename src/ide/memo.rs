//! Results that are worked out once, by whichever request needs them first.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::prove::Interrupt;

/// How often a request that waits for another's result looks whether it is still wanted.
const WAKE: Duration = Duration::from_millis(10);

type MemoCell<V> = Arc<Mutex<Option<Arc<V>>>>;

pub(super) struct Memo<K, V>(Mutex<FxHashMap<K, MemoCell<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// `None` if interrupted. What was worked out by then is not kept, since it may be partial.
    pub fn get(&self, key: K, interrupt: &Interrupt, make: impl FnOnce() -> Option<V>) -> Option<Arc<V>> {
        self.renew(key, interrupt, |_| true, |_| make())
    }

    /// As `get`, but a value that is out of date is made again, and lends its parts to the new one.
    pub fn renew(
        &self,
        key: K,
        interrupt: &Interrupt,
        is_current: impl FnOnce(&V) -> bool,
        make: impl FnOnce(Option<&V>) -> Option<V>,
    ) -> Option<Arc<V>> {
        let slot = self.0.lock().entry(key).or_default().clone();
        let mut known = loop {
            match slot.try_lock_for(WAKE) {
                Some(known) => break known,
                None => interrupt.check().ok()?,
            }
        };
        if !known.as_deref().is_some_and(is_current) {
            *known = Some(Arc::new(make(known.as_deref()).filter(|_| interrupt.check().is_ok())?));
        }
        known.clone()
    }

    /// Forgets everything once there are more than `limit` keys.
    pub fn trim(&self, limit: usize) {
        let mut slots = self.0.lock();
        if slots.len() > limit {
            slots.clear();
        }
    }
}
