//! Builds a lineup from the players' wishes.

use super::{Entrant, Lineup, LineupError, Team, Wish};
use crate::{Game, PickSlot, Setup};

/// The most combinations of options that are tried for one seat.
const MAX_TRIES: usize = 4096;

impl Lineup {
    /// The lineup that grants each seat's wish. A seat without a team joins the smallest one, and
    /// two such seats swap teams if the game then refuses fewer picks. A seat without a full pick gets
    /// the first that the game accepts, counted from an option that depends on the seat, so that bots
    /// vary.
    ///
    /// It fails only for a name that the match lacks. The game may still refuse the result, which
    /// [`Setup::check_new_lineup`] tells.
    pub fn arrange<G: Game>(setup: &Setup, wishes: &[Wish]) -> Result<Self, LineupError> {
        let (teams, none) = (G::teams(&setup.mode), Wish::default());
        if wishes.len() > setup.players.len() {
            return Err(LineupError::Seats { found: wishes.len(), seats: setup.players.len() });
        }
        wishes.iter().try_for_each(|wish| check_names::<G>(wish, setup))?;
        if teams.is_empty() && PickSlot::all_in::<G>(setup.revision).is_empty() {
            return Ok(Self::default());
        }
        let rules = setup.rules::<G>()?;
        let wishes: Vec<_> =
            (0..setup.players.len()).map(|seat| wishes.get(seat).unwrap_or(&none)).collect();
        let deal = |teams| Deal::new::<G>(&rules, setup.revision, &wishes, teams);
        let mut best = deal(assign_teams(teams, wishes.iter().copied()));
        let open = |from| (from..wishes.len()).filter(|&seat| wishes[seat].team.is_none());
        while best.refusals > 0 {
            let pairs = open(0).flat_map(|a| open(a + 1).map(move |b| (a, b)));
            let mut swapped = pairs.filter_map(|(a, b)| best.teams_swapped(a, b)).map(deal);
            let Some(better) = swapped.find(|other| other.refusals < best.refusals) else { break };
            best = better;
        }
        Ok(Self {
            teams: teams.iter().map(|&team| team.to_owned()).collect(),
            entrants: best.entrants,
        })
    }
}

/// Each seat's pick, for one way to fill the teams.
struct Deal {
    entrants: Vec<Entrant>,
    /// The number of seats for which the game accepts no pick.
    refusals: usize,
}

impl Deal {
    fn new<G: Game>(
        rules: &G::Rules,
        revision: u16,
        wishes: &[&Wish],
        teams: Vec<Option<Team>>,
    ) -> Self {
        // Those who leave the least open go first, so that nobody is dealt what another wished for.
        let mut seats: Vec<_> = (0..wishes.len()).collect();
        seats.sort_by_key(|&seat| std::cmp::Reverse(wishes[seat].picks.len()));
        let slots = PickSlot::all_in::<G>(revision);
        let (mut entrants, mut refusals) = (Vec::new(), 0);
        for &seat in &seats {
            let entrant = |picks| Entrant { team: teams[seat], picks };
            let candidates = || combinations(&slots, revision, wishes[seat], seat).map(entrant);
            let accepted = candidates().find(|own| G::check_pick(rules, own, &entrants).is_ok());
            refusals += usize::from(accepted.is_none());
            entrants.extend(accepted.or_else(|| candidates().next()));
        }
        let mut seated: Vec<_> = seats.into_iter().zip(entrants).collect();
        seated.sort_by_key(|(seat, _)| *seat);
        Self { entrants: seated.into_iter().map(|(_, entrant)| entrant).collect(), refusals }
    }

    /// Each seat's team after two have swapped theirs. `None` if that changes nothing.
    fn teams_swapped(&self, a: usize, b: usize) -> Option<Vec<Option<Team>>> {
        let mut teams: Vec<_> = self.entrants.iter().map(|entrant| entrant.team).collect();
        teams.swap(a, b);
        (teams[a] != teams[b]).then_some(teams)
    }
}

fn check_names<G: Game>(wish: &Wish, setup: &Setup) -> Result<(), LineupError> {
    if let Some(team) = wish.team.as_ref().filter(|team| !G::teams(&setup.mode).contains(&&***team))
    {
        return Err(LineupError::NoSuchTeam { mode: setup.mode.clone(), team: team.clone() });
    }
    super::check::check_options::<G>(&wish.picks, setup.revision)
}

fn assign_teams<'a>(names: &[&str], wishes: impl Iterator<Item = &'a Wish>) -> Vec<Option<Team>> {
    let all = || (0..names.len() as u8).map(Team);
    let wished = |wish: &Wish| all().find(|team| wish.team.as_deref() == Some(names[team.index()]));
    let mut assigned: Vec<_> = wishes.map(wished).collect();
    for seat in 0..assigned.len() {
        let size = |team: &Team| assigned.iter().filter(|&&other| other == Some(*team)).count();
        assigned[seat] = assigned[seat].or_else(|| all().min_by_key(size));
    }
    assigned
}

/// The full picks that grant a wish. The first has option number `start` in each open slot.
fn combinations(
    slots: &[PickSlot],
    revision: u16,
    wish: &Wish,
    start: usize,
) -> impl Iterator<Item = Vec<(String, String)>> {
    let combination = move |mut number: usize| {
        let pick = |slot: &PickSlot| {
            let wished = wish.picks.iter().find(|(name, _)| name == slot.name());
            wished.cloned().unwrap_or_else(|| {
                let options = slot.options(revision);
                let option = options[(start + number) % options.len()];
                number /= options.len();
                (slot.name().to_owned(), option.to_owned())
            })
        };
        let picks: Vec<_> = slots.iter().map(pick).collect();
        (number == 0).then_some(picks)
    };
    (0..MAX_TRIES).map_while(combination)
}
