//! Picks for bots that differ from those of their teammates and rivals.

use gemlock_core::{PickSlot, Rng, Seat, Setup, Wish};

/// Gives each of the `bots` a wish for the options that are rarest in its team, and then in the match.
/// The other seats count with the picks that they have in the setup's lineup, and its seed breaks ties.
/// `wishes` is by seat. The game may refuse the result.
pub fn vary_picks(setup: &Setup, slots: &[PickSlot], bots: &[Seat], wishes: &mut [Wish]) {
    let (lineup, mut rng) = (&setup.lineup, Rng::new(setup.seed, 0));
    for slot in slots {
        let others = Seat::all(wishes.len()).filter(|seat| !bots.contains(seat));
        let mut picked: Vec<_> =
            others.map(|seat| (seat, lineup.entrant(seat).option(slot.name()))).collect();
        let mut options = slot.options(setup.revision).to_vec();
        for &bot in bots {
            rng.shuffle(&mut options);
            let holders = |option: &&str| {
                let all = picked.iter().filter(|(_, its)| *its == Some(option));
                (all.clone().filter(|(seat, _)| lineup.are_allies(bot, *seat)).count(), all.count())
            };
            let Some(rarest) = options.iter().copied().min_by_key(holders) else { continue };
            picked.push((bot, Some(rarest)));
            let wish = &mut wishes[bot.index()];
            *wish = std::mem::take(wish).with_pick(slot.name(), rarest);
        }
    }
}
