//! Watches fields during a game's steps, and records the rule that last changed each.

use super::location::FieldLocation;
use crate::{Frame, PartId, Section, State};

/// The last change of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastWrite {
    /// The first frame that had the new value.
    pub frame: Frame,
    /// The name that the game passed to [`Step::ran`](crate::Step::ran), or `step` if it passed
    /// none.
    pub rule: &'static str,
}

pub(crate) struct Trace {
    revision: u16,
    watches: Vec<Watch>,
}

struct Watch {
    location: Option<FieldLocation>,
    /// The field's last seen value. Empty while its record is not live.
    bytes: Vec<u8>,
    last_write: Option<LastWrite>,
}

impl Trace {
    pub(crate) fn new(
        revision: u16,
        locations: impl Iterator<Item = Option<FieldLocation>>,
    ) -> Self {
        let watch = |location| Watch { location, bytes: Vec::new(), last_write: None };
        Self { revision, watches: locations.map(watch).collect() }
    }

    /// Attributes every watched field of a part that has changed since the last call to `last_write`.
    #[cold]
    pub(crate) fn record_writes(
        &mut self,
        part: PartId,
        state: &impl State,
        outbox: &dyn Section,
        last_write: Option<LastWrite>,
    ) {
        if !self
            .watches
            .iter()
            .flat_map(|watch| &watch.location)
            .any(|location| location.part == part)
        {
            return;
        }
        let mut index = 0;
        let mut compare = |_: Option<&'static str>, section: &dyn Section| {
            for watch in &mut self.watches {
                let location =
                    watch.location.as_ref().filter(|s| (s.part, s.section) == (part, index));
                let Some(location) = location else { continue };
                let bytes = section.bytes().get(location.bytes.clone()).unwrap_or_default();
                if bytes != watch.bytes {
                    bytes.clone_into(&mut watch.bytes);
                    watch.last_write = last_write;
                }
            }
            index += 1;
        };
        state.sections(self.revision, &mut compare);
        compare(None, outbox);
    }

    pub(crate) fn last_writes(&self) -> impl Iterator<Item = Option<LastWrite>> {
        self.watches.iter().map(|watch| watch.last_write)
    }
}
