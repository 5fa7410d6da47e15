//! Teams and picks. Each player sends the host a wish, and the host arranges the lineup from them.
//!
//! A pick that is invalid by itself is refused at once. One that clashes with another player's is
//! accepted, so that two players can swap, and keeps the match from starting until it is resolved.

use std::collections::BTreeMap;

use gemlock_core::{
    Game, Key, Lineup, LineupError, MAX_SEATS, PickSlot, Seat, Setup, SetupError, Wish,
};

use super::table::MAX_OBJECTION_BYTES;
use super::{Event, Lobby, Message, OrderError, Place, Stage, Table, vary_picks};

/// What the lobby's members have asked for.
pub(super) struct Wishes {
    /// It outlasts a change of plan and a rematch, as far as it still fits.
    own: Wish,
    /// As the host: the wishes of the members, our own included.
    members: BTreeMap<Key, Wish>,
    /// As the host: what we have chosen for the bot in each seat.
    bots: [Wish; MAX_SEATS],
    /// The plan version and the wishes that the table's lineup was arranged from, and the bots that
    /// had none.
    arranged: Option<(u32, Vec<Wish>, Vec<Seat>)>,
    game: GameRules,
}

/// The game's part in a lineup, with its type erased.
struct GameRules {
    slots: &'static [PickSlot],
    check_wish: fn(&Wish, &Setup) -> Result<(), LineupError>,
    fit: fn(&Wish, &Setup) -> Wish,
    arrange: fn(&Setup, &[Wish]) -> Result<Lineup, LineupError>,
    check_lineup: fn(&Setup) -> Result<(), SetupError>,
}

impl Wishes {
    pub(super) fn new<G: Game>() -> Self {
        let game = GameRules {
            slots: G::PICKS,
            check_wish: Wish::check::<G>,
            fit: Wish::fitted_to::<G>,
            arrange: Lineup::arrange::<G>,
            check_lineup: Setup::check_new_lineup::<G>,
        };
        let (own, members, bots) = Default::default();
        Self { own, members, bots, arranged: None, game }
    }

    /// Whether we may agree to a new match: the game accepts its lineup, and that has what we asked
    /// for. It is an error if the game refuses it, which an honest host would have seen.
    pub(super) fn accept(&self, setup: &Setup, own: Option<Seat>) -> Result<bool, SetupError> {
        (self.game.check_lineup)(setup)?;
        Ok(own.is_none_or(|seat| self.own.is_granted(&setup.lineup, seat)))
    }

    fn by_seat(&self, table: &Table) -> Vec<Wish> {
        let wish = |(place, bot): (&Place, &Wish)| match place {
            Place::Open => Wish::default(),
            Place::Bot(_) => bot.clone(),
            Place::Taken(member) => self.members.get(&member.key).cloned().unwrap_or_default(),
        };
        table.places.iter().zip(&self.bots).map(wish).collect()
    }

    /// Writes the lineup into the table, with any objection to it, unless nothing has changed.
    fn arrange(&mut self, table: &mut Table, setup: &Setup, plan_version: u32) {
        self.members.retain(|key, _| table.member(*key).is_some());
        if self.arranged.as_ref().is_some_and(|(version, ..)| *version != plan_version) {
            for wish in self.members.values_mut().chain(&mut self.bots).filter(|it| !it.is_empty())
            {
                *wish = (self.game.fit)(wish, setup);
            }
        }
        let wishes = self.by_seat(table);
        let is_free_bot = |seat: &Seat| {
            matches!(table.places[seat.index()], Place::Bot(_)) && wishes[seat.index()].is_empty()
        };
        let bots = Seat::all(wishes.len()).filter(is_free_bot).collect();
        let wanted = (plan_version, wishes, bots);
        if self.arranged.as_ref() == Some(&wanted) {
            return;
        }
        let lineup = (self.game.arrange)(setup, &wanted.1).unwrap_or(setup.lineup.clone());
        let plain = Setup { lineup, ..setup.clone() };
        let arranged = self.varied(&plain, &wanted.1, &wanted.2).unwrap_or(plain);
        let verdict = (self.game.check_lineup)(&arranged);
        table.lineup = arranged.lineup;
        table.objection = verdict.err().map(|error| {
            let text = error.to_string();
            text[..text.floor_char_boundary(MAX_OBJECTION_BYTES)].to_owned()
        });
        self.arranged = Some(wanted);
    }

    /// The match with [varied picks](vary_picks) for some bots, if the game accepts that.
    fn varied(&self, plain: &Setup, wishes: &[Wish], bots: &[Seat]) -> Option<Setup> {
        if bots.is_empty() || self.game.slots.is_empty() {
            return None;
        }
        let mut wishes = wishes.to_vec();
        vary_picks(plain, self.game.slots, bots, &mut wishes);
        let varied = Setup { lineup: (self.game.arrange)(plain, &wishes).ok()?, ..plain.clone() };
        (self.game.check_lineup)(&varied).is_ok().then_some(varied)
    }
}

impl Lobby {
    /// Adds to our own wish. Before we have the plan, it is kept until that comes.
    pub(super) fn pick(&mut self, change: &Wish) -> Result<(), OrderError> {
        let wish = self.wishes.own.clone().updated(change);
        if self.stage == Stage::Knocking {
            self.wishes.own = wish;
            return Ok(());
        }
        self.check_wish(&wish)?;
        if self.table.referee.as_ref().is_some_and(|referee| referee.key == self.me.key) {
            return Err(OrderError::Referee);
        }
        self.wishes.own = wish.clone();
        self.send_to_host(Message::Wish(wish));
        Ok(())
    }

    pub(super) fn pick_for_bot(&mut self, seat: Seat, change: &Wish) -> Result<(), OrderError> {
        if !matches!(self.table.place(seat)?, Place::Bot(_)) {
            return Err(OrderError::NoBot(seat));
        }
        let wish = self.wishes.bots[seat.index()].clone().updated(change);
        self.check_wish(&wish)?;
        self.wishes.bots[seat.index()] = wish;
        Ok(())
    }

    fn check_wish(&self, wish: &Wish) -> Result<(), OrderError> {
        let (plan, _) =
            self.plan.as_ref().filter(|_| self.stage == Stage::Open).ok_or(OrderError::NotOpen)?;
        if plan.prefix.is_some() {
            return Err(OrderError::Unplayable("a resumed match keeps its teams and picks".into()));
        }
        Ok((self.wishes.game.check_wish)(wish, &plan.setup)?)
    }

    /// After a new plan, sends the host as much of our wish as still fits.
    pub(super) fn renew_wish(&mut self) {
        let Some((plan, _)) = self.plan.as_ref().filter(|(plan, _)| plan.prefix.is_none()) else {
            return;
        };
        let Wishes { own, game, .. } = &mut self.wishes;
        if own.is_empty() {
            return;
        }
        if let Err(error) = (game.check_wish)(own, &plan.setup) {
            *own = (game.fit)(own, &plan.setup);
            self.events.push_back(Event::PickDropped { reason: error.to_string() });
        }
        let wish = own.clone();
        self.send_to_host(Message::Wish(wish));
    }

    /// As the host, takes a member's wish. It may have been made for the plan before.
    pub(super) fn on_wish(&mut self, from: Key, wish: &Wish) {
        let Some((plan, _)) = &self.plan else { return };
        let wish = (self.wishes.game.fit)(wish, &plan.setup);
        if self.wishes.members.insert(from, wish.clone()) != Some(wish) {
            self.cancel_round();
        }
    }

    /// As the host, brings the table's lineup up to date.
    pub(super) fn arrange_lineup(&mut self) {
        match &self.plan {
            Some((plan, _)) if plan.prefix.is_some() => {
                self.table.lineup = plan.setup.lineup.clone()
            }
            Some((plan, _)) => self.wishes.arrange(&mut self.table, &plan.setup, plan.plan_version),
            None => {}
        }
    }
}
