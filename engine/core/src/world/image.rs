//! A world's state as an image and as JSON, and the validation of untrusted images.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::{World, crash};
use crate::game::Envelope;
use crate::state::{self, Each, ImageError};
use crate::{
    Checkpoint, Crash, Frame, Game, MAIL_DELAY, PartId, Section, State, Visitor, VisitorMut,
};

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
        let mut packer = Packer { image, revision: self.revision };
        self.part_ids().for_each(|part| self.visit(part, &mut packer));
        image.extend(self.crash().map(|_| crash::MARK));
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
        let mut world =
            Self::start(self.game.clone(), self.revision, self.state_hash, self.players);
        world.load(frame, image).map(|()| world)
    }

    /// Replaces the state with an image, and keeps the caches. Only the lengths are checked. After
    /// an error the state is partly old and partly new.
    pub fn load(&mut self, frame: Frame, image: &[u8]) -> Result<(), ImageError> {
        self.frame = frame;
        let mut unpacker = Unpacker { rest: Ok(image), revision: self.revision };
        for part in self.part_ids() {
            self.visit_mut(part, &mut unpacker);
            self.set_crash(part, None);
        }
        match unpacker.rest? {
            [] => {}
            [crash::MARK] => self.set_crash(PartId(0), Some(Arc::new(Crash::marked(frame)))),
            rest => return Err(ImageError::TooLong(rest.len())),
        }
        Ok(())
    }

    /// The same match at a checkpoint, if the image has its hash.
    pub(crate) fn at(&self, checkpoint: &Checkpoint, image: &[u8]) -> Result<Self, ImageError> {
        let world = self.with_any_image(checkpoint.frame, image)?;
        if world.hash() != checkpoint.hash {
            return Err(ImageError::OtherHash);
        }
        world.check().map(|()| world)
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

    /// Calls a closure for each section of a part, with its name unless it is flattened.
    pub(crate) fn sections(
        &self,
        part: PartId,
        each: &mut impl FnMut(Option<&'static str>, &dyn Section),
    ) {
        self.visit(part, &mut Each(each));
    }

    #[inline]
    pub(super) fn visit(&self, part: PartId, visitor: &mut impl Visitor) {
        self.parts[part.index()].sections(self.revision, visitor);
        if G::MESSAGES_PER_STEP > 0 {
            visitor.visit(Some("outbox"), &self.contexts[part.index()].outbox);
        }
    }

    #[inline]
    pub(crate) fn visit_mut(&mut self, part: PartId, visitor: &mut impl VisitorMut) {
        self.parts[part.index()].sections_mut(self.revision, visitor);
        if G::MESSAGES_PER_STEP > 0 {
            visitor.visit(&mut self.contexts[part.index()].outbox);
        }
    }
}

struct Packer<'a> {
    image: &'a mut Vec<u8>,
    revision: u16,
}

impl Visitor for Packer<'_> {
    #[inline]
    fn visit<S: Section>(&mut self, _: Option<&'static str>, section: &S) {
        state::pack(section, self.revision, self.image);
    }
}

struct Unpacker<'a> {
    /// What is left of the image, or the first error.
    rest: Result<&'a [u8], ImageError>,
    revision: u16,
}

impl VisitorMut for Unpacker<'_> {
    #[inline]
    fn visit<S: Section>(&mut self, section: &mut S) {
        if let Ok(rest) = &mut self.rest
            && let Err(error) = state::unpack(section, self.revision, rest)
        {
            self.rest = Err(error);
        }
    }
}
