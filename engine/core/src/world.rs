//! The state of one match, and the step that advances it.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::mail::{EVERYONE, Letter};
use crate::state::{self, ImageError};
use crate::{
    Checkpoint, Ending, Frame, Game, Input, MAIL_DELAY, Outcome, PartId, Pool, Seat, Section,
    Setup, SetupError, State, Step, hash_image,
};

/// One match at one frame.
pub struct World<G: Game> {
    game: Arc<G>,
    revision: u16,
    players: usize,
    frame: Frame,
    parts: Vec<G::Part>,
    sides: Vec<Side<G>>,
    mail: Vec<Letter<G::Message>>,
    events: Option<Vec<G::Event>>,
}

/// What the engine keeps beside each part.
struct Side<G: Game> {
    seats: Vec<Seat>,
    outbox: Pool<Letter<G::Message>>,
    cache: G::Cache,
}

impl<G: Game> World<G> {
    /// The match at frame 0.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self::start(Arc::new(setup.build()?), setup.revision, setup.players.len()))
    }

    fn start(game: Arc<G>, revision: u16, players: usize) -> Self {
        let parts = game.start();
        assert!((1..=usize::from(EVERYONE)).contains(&parts.len()), "a game has 1 to 255 parts");
        let side = |(index, part)| Side {
            seats: Seat::all(players).filter(|&seat| game.part_of(seat).index() == index).collect(),
            outbox: Pool::new(G::MESSAGES_PER_STEP * MAIL_DELAY as usize),
            cache: game.cache(part),
        };
        let sides = parts.iter().enumerate().map(side).collect();
        let mail = Vec::with_capacity(G::MESSAGES_PER_STEP * parts.len());
        Self { game, revision, players, frame: Frame(0), parts, sides, mail, events: None }
    }

    /// The match's rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The number of steps taken.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The number of seats.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The state.
    pub fn parts(&self) -> &[G::Part] {
        &self.parts
    }

    /// The state, for tests and tools that stage a situation. A match that is changed this way no
    /// longer follows from its inputs.
    pub fn parts_mut(&mut self) -> &mut [G::Part] {
        &mut self.parts
    }

    /// Renumbers the frame, for the same users as [`parts_mut`](Self::parts_mut).
    pub fn set_frame(&mut self, frame: Frame) {
        self.frame = frame;
    }

    /// The messages on their way to a part, each with its sender and the frame that it is due on.
    pub fn mail_for(&self, part: PartId) -> impl Iterator<Item = (Frame, PartId, G::Message)> {
        let letters = self.sides.iter().flat_map(|side| side.outbox.iter());
        let letters = letters.filter(move |letter| letter.is_for(part));
        letters.map(|letter| (letter.due, letter.from(), letter.message))
    }

    /// Whether the game has been played to its end.
    pub fn is_over(&self) -> bool {
        self.game.is_over(&self.parts[0])
    }

    /// Whether a seat's player is out of the match for good.
    pub fn is_out(&self, seat: Seat) -> bool {
        self.game.is_out(&self.parts[self.game.part_of(seat).index()], seat)
    }

    /// The result if the match ends at this frame.
    pub fn outcome(&self) -> Outcome {
        let ending = if self.is_over() { Ending::Finished } else { Ending::Stopped };
        Outcome { ending, standings: self.game.standings(&self.parts) }
    }

    /// Keeps each step's events from now on. A world that nobody listens to spends nothing on them.
    pub fn listen(&mut self) {
        self.events.get_or_insert_default();
    }

    /// The events of the last step, if anyone [listens](Self::listen).
    pub fn events(&self) -> &[G::Event] {
        self.events.as_deref().unwrap_or_default()
    }

    /// Advances one frame, with one input a seat.
    pub fn step(&mut self, inputs: &[Input]) {
        let mut mail = std::mem::take(&mut self.mail);
        self.step_keeping_mail(inputs, &mut mail);
        self.mail = mail;
    }

    /// Advances one frame, and leaves the messages that it delivered in `mail`.
    pub(crate) fn step_keeping_mail(
        &mut self,
        inputs: &[Input],
        mail: &mut Vec<Letter<G::Message>>,
    ) {
        assert_eq!(inputs.len(), self.players, "a step takes one input a seat");
        mail.clear();
        for side in &self.sides {
            mail.extend(side.outbox.iter().take_while(|letter| letter.is_due(self.frame)));
        }
        if let Some(events) = &mut self.events {
            events.clear();
        }
        for part in self.part_ids() {
            self.step_part(part, self.frame, inputs, mail);
        }
        self.frame = self.frame + 1;
    }

    pub(crate) fn step_part(
        &mut self,
        part: PartId,
        frame: Frame,
        inputs: &[Input],
        mail: &[Letter<G::Message>],
    ) {
        let Side { seats, outbox, cache } = &mut self.sides[part.index()];
        if outbox.first().is_some_and(|letter| letter.is_due(frame)) {
            outbox.retain(|letter| !letter.is_due(frame));
        }
        let events = self.events.as_mut();
        let mut step = Step { frame, part, seats, inputs, mail, outbox, sent: 0, events };
        self.game.step(&mut self.parts[part.index()], cache, &mut step);
    }

    pub(crate) fn part_ids(&self) -> impl Iterator<Item = PartId> + use<G> {
        (0..self.parts.len() as u8).map(PartId)
    }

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
    }

    /// The most bytes that an image of this match can have.
    pub fn max_image_len(&self) -> usize {
        self.part_ids().map(|part| self.max_part_len(part)).sum()
    }

    /// The same match at another frame, with empty caches. The image is checked, since it may come
    /// from anywhere.
    pub fn with_image(&self, frame: Frame, mut image: &[u8]) -> Result<Self, ImageError> {
        let mut world = Self::start(self.game.clone(), self.revision, self.players);
        world.frame = frame;
        for part in world.part_ids() {
            world.unpack_part(part, &mut image)?;
            world.check_part(part).map_err(ImageError::Impossible)?;
        }
        if !image.is_empty() {
            return Err(ImageError::TooLong(image.len()));
        }
        Ok(world)
    }

    /// The same match at a checkpoint, if the image has its hash.
    pub(crate) fn at(&self, checkpoint: &Checkpoint, image: &[u8]) -> Result<Self, ImageError> {
        if hash_image(image) != checkpoint.hash {
            return Err(ImageError::OtherHash);
        }
        self.with_image(checkpoint.frame, image)
    }

    /// Hands over the events that have been kept.
    pub(crate) fn take_events(&mut self) -> impl Iterator<Item = G::Event> {
        self.events.iter_mut().flat_map(|events| events.drain(..))
    }

    pub(crate) fn seats_of(&self, part: PartId) -> &[Seat] {
        &self.sides[part.index()].seats
    }

    /// Becomes a copy of another world of the same match, and keeps its own caches.
    pub fn follow(&mut self, other: &Self) {
        let image = other.image();
        let mut rest = &image[..];
        self.frame = other.frame;
        for part in self.part_ids() {
            self.unpack_part(part, &mut rest).expect("both are of one match");
        }
    }

    /// The whole state by name. Fixed-point and 64-bit values are exact decimal strings.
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
            let list = match self.parts[part.index()].list() {
                None if part == PartId(0) => {
                    root.extend(fields);
                    continue;
                }
                list => root.entry(list.unwrap_or("parts")).or_insert(Json::Array(Vec::new())),
            };
            list.as_array_mut().expect("no field is named like a list").push(fields.into());
        }
        root.into()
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
        let mut verdict = Ok(());
        let mut visit = |_: Option<&str>, section: &mut dyn Section| {
            if verdict.is_ok() {
                verdict = state::unpack(section, self.revision, image);
            }
        };
        self.parts[part.index()].sections_mut(&mut visit);
        if G::MESSAGES_PER_STEP > 0 {
            visit(None, &mut self.sides[part.index()].outbox);
        }
        verdict
    }

    fn check_part(&self, part: PartId) -> Result<(), String> {
        let mut verdict = Ok(());
        self.sections(part, &mut |name, section| {
            if let Err(problem) = state::check_choices(section) {
                verdict = Err(format!("in {}, {problem}", name.unwrap_or("a record")));
            }
        });
        verdict?;
        let outbox = &self.sides[part.index()].outbox;
        let is_own = |letter: &Letter<_>| letter.from() == part;
        let in_flight = self.frame..self.frame + MAIL_DELAY;
        let dues: Vec<Frame> = outbox.iter().map(|letter| letter.due).collect();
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
    fn sections(&self, part: PartId, visit: &mut impl FnMut(Option<&'static str>, &dyn Section)) {
        self.parts[part.index()].sections(visit);
        if G::MESSAGES_PER_STEP > 0 {
            visit(Some("outbox"), &self.sides[part.index()].outbox);
        }
    }
}
