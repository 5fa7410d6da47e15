//! How the time for a frame grows with ten times the towers and creeps.
//!
//! Both sizes are staged alike: rows of towers of every gem fill the board, and creeps that cannot die
//! are spread evenly along the way between them.

use gemlock_core::{Choice, Frame, Fx, Input, MAX_SEATS, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Creep, Part, Tower, Turret};
use gemlock_gemtd::{Cache, Command, Gem, GemTd, Quality, boards};

use crate::heat::time;
use crate::rollback::{PASSES, priorities};
use crate::scorecard::Scorecard;
use crate::script::IDLE;
use crate::workload::{Workload, describe_boards};

pub(crate) fn report(card: &mut Scorecard) {
    let sizes = [stage(16, 7, 13), stage(47, 23, 130)];
    card.print_line(format_args!(
        "\nStress: {}\nagainst {}",
        sizes[1].description, sizes[0].description
    ));
    for (key, title, has_rollback) in
        [("stress", "One seat mispredicted", true), ("stress_no_rollback", "No rollback", false)]
    {
        let scripts = sizes.each_ref().map(|size| {
            let busiest = size.busiest();
            priorities(size, |seat| has_rollback && seat == busiest)
        });
        // The sizes take turns, so that other load on the machine affects both alike.
        let pass = |size: usize| {
            let (workload, script) = (&sizes[size], &scripts[size]);
            time(workload, script, PASSES, || {
                vec![("gemlock", Box::new(workload.timeline(script)))]
            })["gemlock"]
        };
        let passes: Vec<_> = (0..5).map(|_| [0, 1].map(pass)).collect();
        let [small, large] =
            [0, 1].map(|size| crate::median(passes.iter().map(|pass| pass[size]).collect()));
        card.record(&format!("{key}_us"), vec![small, large]);
        card.figure(
            key,
            &format!("{title}: {large:.0} µs, times {small:.0} µs"),
            large / small,
            ..=12.0,
        );
    }
}

fn stage(width: u8, walls: u8, creeps: u16) -> Workload<GemTd> {
    let (right, bottom) = (width - 1, 2 * walls);
    // A board has room for as many towers as its waves bring lumber.
    let waves = "{ creep = 'ordinary', health = 40, armour = 0, speed = 6, bounty = 2 },"
        .repeat(usize::from(walls) * usize::from(width) / 10);
    let rules = format!(
        "extends = 'standard-1'\nboard = {{ width = {width}, height = {}, route = [[0, 0], [0, {bottom}]] }}\n\
         round = {{ lumber = 10, lives = 10_000 }}\nwaves.list = [{waves}]\ncombat = {{ max_creeps = {creeps}, max_projectiles = {} }}",
        bottom + 1,
        creeps * 10,
    );
    let setup = crate::workload::eight_players(&rules);
    let mut world = World::<GemTd>::new(&setup).expect("the setup is valid");
    let gap = |wall: u8| if wall.is_multiple_of(2) { right } else { 0 };
    let cells = (0..walls).flat_map(|wall| {
        (0..width).filter(move |&x| x != gap(wall)).map(move |x| Cell::new(x, 2 * wall + 1))
    });
    each_board(&mut world, |board| {
        board.player.lumber = 0;
        for (cell, &gem) in cells.clone().zip(Gem::ALL.iter().cycle()) {
            board
                .towers
                .try_push(Tower::gem(cell, gem, Quality::Normal, 1))
                .expect("there is room");
            board.turrets.try_push(Turret::default()).expect("there is room");
        }
    });
    world.step(&[Input::command(&Command::Ready); MAX_SEATS]);
    while boards(&world).any(|(_, board)| board.creeps.is_empty()) {
        each_board(&mut world, |board| {
            board.turrets.iter_mut().for_each(|turret| turret.ready_at = u32::MAX)
        });
        world.step(&IDLE);
    }
    let mut cache = Cache::new(world.game());
    cache.refresh(world.game(), boards(&world).next().expect("there are boards").1);
    // Nobody may reach the exit while frames are timed.
    let spacing = (cache.route(false).length() - Fx::from_int(55)).to_bits() / i32::from(creeps);
    let now = world.frame().0;
    each_board(&mut world, |board| {
        let first = board.creeps.remove(0);
        for id in 0..creeps {
            let progress = Fx::from_bits(spacing * i32::from(creeps - id));
            let creep = Creep { id, progress, health: 1 << 30, max_health: 1 << 30, ..first };
            board.creeps.try_push(creep).expect("there is room");
        }
        board.wave.creeps = creeps;
        board.wave.own.next_at = Frame(u32::MAX);
        // In a real wave the towers do not all fire on the same frame.
        (0..)
            .zip(board.turrets.iter_mut())
            .for_each(|(index, turret)| turret.ready_at = (now + index % 30) * 16);
    });
    (0..30).for_each(|_| world.step(&IDLE));
    Workload::staged(setup, &world, describe_boards)
}

fn each_board(world: &mut World<GemTd>, mut change: impl FnMut(&mut Board)) {
    for part in world.parts_mut() {
        if let Part::Board(board) = part {
            change(board);
        }
    }
}
