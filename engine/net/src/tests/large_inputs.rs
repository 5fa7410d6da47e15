//! Inputs that fill their room, outgrow it, or change in every frame.

use gemlock_core::test_games::TallyRules;
use gemlock_core::{Bot, Held, Mode, Rng, Standing, State, Step, World};

use super::*;
use crate::SubmitError;
use crate::final_log::PAGE_BYTES;

/// A game that only digests its inputs, which can be of any size.
struct Sink;

#[derive(State)]
struct Digest {
    rng: Rng,
}

impl Game for Sink {
    const NAME: &'static str = "sink";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 60;
    const MODES: &'static [Mode] = &[Mode { name: "any", min_players: 1, max_players: 8 }];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", "frames = 1")];

    type Rules = TallyRules;
    type Part = Digest;
    type Cache = ();
    type Message = ();
    /// It fills an input unless its last number is over 127.
    type Held = ([u8; 30], u16);
    type Command = Vec<u8>;
    type Event = ();

    fn new(_: &Setup, _: TallyRules) -> Result<Self, String> {
        Ok(Self)
    }

    fn start(&self) -> Vec<Digest> {
        vec![Digest { rng: Rng::new(1, 1) }]
    }

    fn cache(&self, _: &Digest) {}

    fn step(&self, digest: &mut Digest, (): &mut (), step: &mut Step<'_, Self>) {
        for &seat in step.seats() {
            let bytes = step.command(seat).into_iter().flatten().chain(step.held(seat).0);
            digest.rng.stir(bytes.map(u64::from).sum());
        }
    }

    fn is_over(&self, _: &Digest) -> bool {
        false
    }

    fn standings(&self, _: &[Digest]) -> Vec<Standing> {
        Vec::new()
    }

    /// An easy bot gives no commands, a normal one the largest, and a hard one too large ones.
    fn bot(&self, seat: Seat, level: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Noise(Rng::new(seed, seat.0.into()), level)))
    }
}

struct Noise(Rng, BotLevel);

impl Bot<Sink> for Noise {
    fn command(&mut self, _: &World<Sink>) -> Option<Vec<u8>> {
        let len = if self.1 == BotLevel::Hard { 254 } else { 253 };
        (self.1 != BotLevel::Easy).then(|| (0..len).map(|_| self.0.next_u32() as u8).collect())
    }

    fn held(&mut self, _: &World<Sink>) -> ([u8; 30], u16) {
        ([(); 30].map(|()| self.0.next_u32() as u8), 1)
    }
}

/// The seats after the first `peers` are bots of this level.
fn hosting(players: usize, peers: usize, level: BotLevel, frames: u32) -> (Setup, Options) {
    let mut setup = keyed(Setup::new::<Sink>("any", players, 1).unwrap());
    setup.players[peers..].iter_mut().for_each(|player| player.key = None);
    (setup, Options { bots: [level; _], frame_limit: Frame(frames), ..Options::default() })
}

#[test]
fn a_host_of_six_bots_keeps_its_speed_although_no_input_can_be_predicted_or_compressed() {
    for level in [BotLevel::Easy, BotLevel::Normal] {
        let (setup, options) = hosting(8, 2, level, 1200);
        let mut game = Match::<Sink>::of_bots(setup, options, Profile::Internet);
        game.agree();
        for peer in game.peers().map(|peer| game.simulator.measurements(peer)) {
            assert!(peer.played * 1000 >= peer.elapsed * 990, "{level:?}: {peer:?}");
        }
        assert_eq!(game.notices.concat(), [], "{level:?}");
        for inputs in Seat::all(8).map(|seat| game.inputs(1, seat)) {
            let commands = inputs.iter().filter(|input| input.command.as_bytes().len() == 255);
            assert!(level == BotLevel::Easy || commands.count() > 100);
            assert!(inputs.iter().all(|input| input.held.as_bytes().len() == Held::CAPACITY));
        }
    }
}

#[test]
fn a_value_that_outgrows_its_room_is_an_error_for_its_sender_alone() {
    let (setup, options) = hosting(3, 2, BotLevel::Hard, 200);
    let mut game = Match::<Sink>::without_bots(setup, options, Profile::Internet);
    game.run_to(50);
    game.session(1).hold(([7; 30], 127)).unwrap();
    let too_large = game.session(1).hold(([9; 30], 128)).unwrap_err();
    assert_eq!(too_large.to_string(), "the value does not fit in the 31 bytes of an input");
    let Err(SubmitError::TooLarge(error)) = game.session(1).submit(&vec![1; 254]) else { panic!() };
    game.session(1).submit(&vec![1; 253]).unwrap();
    game.agree();
    let inputs = game.inputs(0, Seat(1));
    assert_eq!(inputs.iter().filter(|input| !input.command.is_empty()).count(), 1);
    assert_eq!(inputs[199].held.unpack(), Some(([7_u8; 30], 127_u16)));
    assert_eq!(game.notices_of(0), [Notice::Oversized(Seat(2), error)]);
    assert_eq!(game.notices_of(1), []);
}

#[test]
fn synctest_warns_of_both_types() {
    let warnings = gemlock_core::desync::input_warnings::<Sink>();
    assert!(
        warnings[0].starts_with("The game's `Held` can pack to 33 bytes. An input has room for 31")
    );
    assert!(warnings[1].starts_with("The game's `Command` holds a list"));
    assert!(gemlock_core::desync::input_warnings::<SplitTally>().is_empty());
}

#[test]
fn a_log_of_many_pages_is_fetched_whole_also_across_another_outage() {
    let (setup, options) = hosting(3, 3, BotLevel::Normal, 6000);
    let mut game = Match::<Sink>::of_bots(setup, options, Profile::Lan);
    game.plan("kill:2@4000 rejoin:2@4100 split:2@4300+120");
    game.agree();
    assert_eq!(game.dropped(0), [(2, Reason::Silent); 2]);
    let bytes = game.finals[2].iter().take(4000).flat_map(|step| &step.inputs);
    assert!(bytes.map(|input| input.command.as_bytes().len()).sum::<usize>() > 5 * PAGE_BYTES);
}
