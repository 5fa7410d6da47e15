//! A world's state as an image and as JSON, and the validation of untrusted images.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::{World, crash};
use crate::game::Envelope;
use crate::state::{self, ImageError};
use crate::{Checkpoint, Crash, Frame, Game, MAIL_DELAY, PartId, Section, State, hash_image};

impl<G: Game> World<G> {
    /// The state's image.
    pub fn image(&self) -> Vec<u8> {
        let mut image = Vec::new();
        self.write_image(&mut image);
        image
    }

    /// Replaces the contents of `image` with the state's image: its live records, in order.
    pub fn write_image(&self, image: &mut Vec<u8>) {
        image.clear();
        self.part_ids().for_each(|part| self.pack_part(part, image));
        image.extend(self.crash().map(|_| crash::MARK));
    }

    /// The most bytes that an image of this match can have.
    pub(crate) fn max_image_len(&self) -> usize {
        self.part_ids().map(|part| self.max_part_len(part)).sum::<usize>()
            + size_of_val(&crash::MARK)
    }

    /// The same match at another frame, with empty caches. The image is checked, since it may come
    /// from anywhere.
    pub fn with_image(&self, frame: Frame, image: &[u8]) -> Result<Self, ImageError> {
        let world = self.with_any_image(frame, image)?;
        world.check().map(|()| world)
    }

    /// Like [`with_image`](Self::with_image), but accepts a state that no play could reach. Such a
    /// world can be printed and compared, but stepping it may crash and drawing it may panic.
    #[doc(hidden)]
    pub fn with_any_image(&self, frame: Frame, image: &[u8]) -> Result<Self, ImageError> {
        let mut world = Self::start(self.game.clone(), self.revision, self.players);
        world.load(frame, image).map(|()| world)
    }

    /// Replaces the state with an image, and keeps the caches. Only the lengths are checked. After
    /// an error the state is partly old and partly new.
    pub fn load(&mut self, frame: Frame, mut image: &[u8]) -> Result<(), ImageError> {
        self.frame = frame;
        for part in self.part_ids() {
            self.unpack_part(part, &mut image)?;
            self.set_crash(part, None);
        }
        match image {
            [] => {}
            [crash::MARK] => self.set_crash(PartId(0), Some(Arc::new(Crash::marked(frame)))),
            _ => return Err(ImageError::TooLong(image.len())),
        }
        Ok(())
    }

    /// The same match at a checkpoint, if the image has its hash.
    pub(crate) fn at(&self, checkpoint: &Checkpoint, image: &[u8]) -> Result<Self, ImageError> {
        if hash_image(image) != checkpoint.hash {
            return Err(ImageError::OtherHash);
        }
        self.with_image(checkpoint.frame, image)
    }

    /// Copies the state of another world of the same match, and keeps this world's caches.
    pub fn follow(&mut self, other: &Self) {
        self.load(other.frame, &other.image()).expect("both are of one match");
        self.part_ids().for_each(|part| self.set_crash(part, other.crash_of(part).clone()));
    }

    /// The whole state as JSON. Fixed-point and 64-bit values are exact decimal strings.
    pub fn to_json(&self) -> Json {
        let mut root = Map::new();
        for part in self.part_ids() {
            let mut fields = Map::new();
            self.sections(part, &mut |name, section| match (
                name,
                state::to_json(section, self.revision),
            ) {
                (None, Json::Object(flattened)) => fields.extend(flattened),
                (name, value) => drop(fields.insert(name.unwrap_or("value").into(), value)),
            });
            let Some((list, _)) = self.list_position(part) else {
                root.extend(fields);
                continue;
            };
            let list = root.entry(list).or_insert(Json::Array(Vec::new()));
            list.as_array_mut().expect("no field is named like a list").push(fields.into());
        }
        root.extend(self.crash().map(|_| ("has_crashed".into(), true.into())));
        root.into()
    }

    /// The JSON list that holds a part, and its position there. `None` for the top level.
    pub(crate) fn list_position(&self, part: PartId) -> Option<(&'static str, usize)> {
        let list_of = |index: usize| self.parts[index].list().or((index > 0).then_some("parts"));
        let list = list_of(part.index())?;
        Some((list, (0..part.index()).filter(|&other| list_of(other) == Some(list)).count()))
    }

    pub(crate) fn max_part_len(&self, part: PartId) -> usize {
        let mut len = 0;
        self.sections(part, &mut |_, section| len += state::max_packed_len(section));
        len
    }

    pub(crate) fn pack_part(&self, part: PartId, image: &mut Vec<u8>) {
        self.sections(part, &mut |_, section| state::pack(section, self.revision, image));
    }

    pub(crate) fn unpack_part(
        &mut self,
        part: PartId,
        image: &mut &[u8],
    ) -> Result<(), ImageError> {
        let mut result = Ok(());
        let revision = self.revision;
        self.sections_mut(part, &mut |section| {
            if result.is_ok() {
                result = state::unpack(section, revision, image);
            }
        });
        result
    }

    /// Checks that play could have led to this state, so that it is safe to step and to draw.
    pub fn check(&self) -> Result<(), ImageError> {
        self.part_ids().try_for_each(|part| self.check_part(part)).map_err(ImageError::Impossible)
    }

    fn check_part(&self, part: PartId) -> Result<(), String> {
        let mut result = Ok(());
        self.sections(part, &mut |name, section| {
            if let Err(problem) = state::check_choices(section, self.revision) {
                result = Err(format!("in {}, {problem}", name.unwrap_or("a record")));
            }
        });
        result?;
        self.parts[part.index()].check_fields()?;
        let outbox = &self.contexts[part.index()].outbox;
        let is_own = |envelope: &Envelope<_>| envelope.from() == part;
        let in_flight = self.frame..self.frame + MAIL_DELAY;
        let dues: Vec<Frame> = outbox.iter().map(|envelope| envelope.due).collect();
        let sound = outbox.iter().all(is_own)
            && dues.is_sorted()
            && dues.iter().all(|due| in_flight.contains(due))
            && dues.chunk_by(Frame::eq).all(|same| same.len() <= G::MESSAGES_PER_STEP);
        if !sound {
            return Err(format!("part {} cannot have sent what is in its outbox", part.0));
        }
        self.game.check(&self.parts[part.index()])
    }

    #[inline]
    pub(crate) fn sections_mut(&mut self, part: PartId, visit: &mut impl FnMut(&mut dyn Section)) {
        self.parts[part.index()].sections_mut(self.revision, visit);
        if G::MESSAGES_PER_STEP > 0 {
            visit(&mut self.contexts[part.index()].outbox);
        }
    }

    #[inline]
    pub(crate) fn sections(
        &self,
        part: PartId,
        visit: &mut impl FnMut(Option<&'static str>, &dyn Section),
    ) {
        self.parts[part.index()].sections(self.revision, visit);
        if G::MESSAGES_PER_STEP > 0 {
            visit(Some("outbox"), &self.contexts[part.index()].outbox);
        }
    }
}
