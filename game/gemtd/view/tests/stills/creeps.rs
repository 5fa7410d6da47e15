use gemlock_core::{Choice, Frame, Fx, Input};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Creep, Projectile, Stone, Tower};
use gemlock_gemtd::{ArmourType, Gem, Quality};
use gemlock_renderer::{Vec2, vec2};

use crate::{Capture, Fixture, SMALL, assert_distinct, brightness, setup};

/// Kinds of creep that differ from `test_plain` in one trait each.
fn fixture() -> Fixture {
    let traits = [
        ("plain", ""),
        ("flying", "flying = true"),
        ("boss", "boss = true"),
        ("summoner", "summon = { creep = 'test_plain', every_s = 1, times = 1 }"),
        ("siege", "siege = { wear = 1, every_s = 1, radius_cells = 1 }"),
        ("thief", "theft = { bounty_percent = 1, returned_percent = 1 }"),
    ];
    let kind = |name: &str, armour: &str, more: &str| {
        format!(
            "\n[creeps.test_{name}]\ncount = 1\ngap_s = 1\nhealth_percent = 100\n\
             speed_percent = 100\nbounty_percent = 1\nleak_damage = 1\nexperience = 1\n\
             armour_type = '{armour}'\n{more}"
        )
    };
    let kinds = traits.iter().map(|(name, more)| kind(name, "light", more));
    let armoured = ArmourType::NAMES[1..].iter().map(|armour| kind(armour, armour, ""));
    let kinds: String = kinds.chain(armoured).collect();
    Fixture::new(&setup("versus", 2, &format!("{SMALL}{kinds}")))
}

fn creep(fixture: &Fixture, kind: &str, cells: i32) -> Creep {
    let kind = fixture.world.game().rules().creep_named(kind);
    Creep { kind, health: 10, max_health: 10, progress: Fx::from_int(cells), ..Creep::default() }
}

fn capture_alone(fixture: &mut Fixture, creep: Creep) -> Capture {
    fixture.board().creeps.clear();
    fixture.board().creeps.try_push(creep).unwrap();
    fixture.capture()
}

/// The centre of what changed on the board, in cells.
fn centre_of_change(before: &Capture, after: &Capture) -> Vec2 {
    let mut changes = before.changes(after);
    changes.retain(|&pixel| after.camera.viewport().contains(pixel));
    after.camera.to_world(changes.iter().sum::<Vec2>() / changes.len() as f32)
}

#[test]
fn a_walker_follows_the_maze_and_a_flyer_ignores_it() {
    let mut fixture = fixture();
    // A wall beside the entrance sends walkers down column 0.
    for y in 0..7 {
        fixture.board().stones.try_push(Stone { cell: Cell::new(1, y), round: 1 }).unwrap();
    }
    let empty = fixture.capture();
    let (walker, flyer) = (creep(&fixture, "test_plain", 4), creep(&fixture, "test_flying", 4));
    let (walking, flying) =
        (capture_alone(&mut fixture, walker), capture_alone(&mut fixture, flyer));
    assert!(centre_of_change(&empty, &walking).distance(vec2(0.0, 5.0)) < 0.3);
    assert!(walking.at(vec2(0.0, 4.9)).r > 200);
    assert!(flying.at(vec2(3.9, 1.0)).r > 200);

    let on_air_route = vec2(6.5, 1.0);
    assert_eq!(walking.at(on_air_route), empty.at(on_air_route));
    assert!(flying.at(on_air_route).b > empty.at(on_air_route).b + 60);
}

#[test]
fn every_trait_and_status_effect_has_its_own_look() {
    let mut fixture = fixture();
    let plain = creep(&fixture, "test_plain", 4);
    let kinds = fixture.world.game().rules().creeps.iter();
    let kinds = kinds.filter(|(_, name, _)| name.starts_with("test_"));
    let mut creeps: Vec<_> = kinds.map(|(kind, ..)| Creep { kind, ..plain }).collect();
    assert_eq!(creeps.len(), 9);
    creeps.extend([
        Creep { sent: 1, ..plain },
        Creep { health: 4, ..plain },
        Creep { slow_percent: 10, slowed_until: Frame(1), ..plain },
        Creep { poison: 1, poisoned_until: Frame(1), ..plain },
        Creep { stunned_until: Frame(1), ..plain },
    ]);
    let sample = |creep| {
        (format!("{creep:?}"), capture_alone(&mut fixture, creep).patch(Cell::new(4, 1), 1.2))
    };
    assert_distinct(&creeps.into_iter().map(sample).collect::<Vec<_>>(), 60);
}

#[test]
fn a_status_effect_that_has_ended_leaves_no_mark() {
    let mut fixture = fixture();
    fixture.world.step(&[Input::IDLE; 2]);
    let (plain, now) = (creep(&fixture, "test_plain", 4), fixture.world.frame());
    let ended = Creep { slowed_until: now, poisoned_until: now, stunned_until: now, ..plain };
    let ended = Creep { slow_percent: 10, poison: 1, ..ended };
    assert_eq!(capture_alone(&mut fixture, ended).image, capture_alone(&mut fixture, plain).image);
}

#[test]
fn a_projectile_flies_from_its_tower_to_its_target_or_to_where_that_died() {
    let mut fixture = fixture();
    fixture.place(Tower::gem(Cell::new(2, 7), Gem::Ruby, Quality::Chipped, 1));
    let target = creep(&fixture, "test_plain", 2);
    fixture.board().creeps.try_push(target).unwrap();
    let projectile = Projectile { flight: 60, aim: Fx::from_int(8), ..Projectile::default() };
    for (frames_left, target, expected) in
        [(50, 0, vec2(2.0, 6.0)), (20, 0, vec2(2.0, 3.0)), (20, 9, vec2(6.0, 3.0))]
    {
        fixture.board().projectiles.clear();
        let before = fixture.capture();
        let projectile = Projectile { lands_at: Frame(frames_left), target, ..projectile };
        fixture.board().projectiles.try_push(projectile).unwrap();
        let after = fixture.capture();
        assert!(brightness(after.at(expected)) > brightness(before.at(expected)) + 300);
        assert!(centre_of_change(&before, &after).distance(expected) < 0.4);
    }
}
