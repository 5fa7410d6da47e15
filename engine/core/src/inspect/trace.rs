//! Watches fields through a game's steps, and notes the rule that changed each one last.

use super::location::Spot;
use crate::{Frame, PartId, Section, State};

/// The last change of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Writer {
    /// The first frame that had the new value.
    pub frame: Frame,
    /// As the game named it to [`Step::ran`](crate::Step::ran), or `step` if it named none.
    pub rule: &'static str,
}

pub(crate) struct Trace(Vec<Watch>);

struct Watch {
    spot: Option<Spot>,
    /// Empty while its record is not live.
    bytes: Vec<u8>,
    writer: Option<Writer>,
}

impl Trace {
    pub(crate) fn new(spots: impl Iterator<Item = Option<Spot>>) -> Self {
        Self(spots.map(|spot| Watch { spot, bytes: Vec::new(), writer: None }).collect())
    }

    /// Puts every change in a part since the last look down to a writer.
    #[cold]
    pub(crate) fn look(
        &mut self,
        part: PartId,
        state: &impl State,
        outbox: &dyn Section,
        writer: Option<Writer>,
    ) {
        if !self.0.iter().flat_map(|watch| &watch.spot).any(|spot| spot.part == part) {
            return;
        }
        let mut index = 0;
        let mut compare = |_: Option<&'static str>, section: &dyn Section| {
            for watch in &mut self.0 {
                let spot = watch.spot.as_ref().filter(|s| (s.part, s.section) == (part, index));
                let Some(spot) = spot else { continue };
                let bytes = section.bytes().get(spot.bytes.clone()).unwrap_or_default();
                if bytes != watch.bytes {
                    bytes.clone_into(&mut watch.bytes);
                    watch.writer = writer;
                }
            }
            index += 1;
        };
        state.sections(&mut compare);
        compare(None, outbox);
    }

    pub(crate) fn writers(&self) -> impl Iterator<Item = Option<Writer>> {
        self.0.iter().map(|watch| watch.writer)
    }
}
