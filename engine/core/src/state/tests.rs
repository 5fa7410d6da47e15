#![allow(unreachable_pub, reason = "the macros declare public types")]

use bytemuck::{Pod, Zeroable};
use serde_json::json;

use super::*;
use crate::{Choice, Fx, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
enum Colour {
    Red,
    DarkBlue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Value)]
#[repr(C)]
struct Unit {
    damage: u64,
    speed: Fx,
    #[since(2)]
    shield: u16,
    colour: Tag<Colour>,
    flying: Flag,
    offsets: [i16; 4],
}

fn units() -> Pool<Unit> {
    let mut pool = Pool::new(2);
    let unit = Unit {
        damage: u64::MAX,
        speed: Fx::ratio(-5, 4),
        shield: 0x0102,
        colour: Colour::DarkBlue.into(),
        flying: true.into(),
        offsets: [-1, 2, -300, 4],
    };
    pool.try_push(unit).unwrap();
    pool
}

fn packed(section: &dyn Section, revision: u16) -> Vec<u8> {
    let mut image = Vec::new();
    pack(section, revision, &mut image);
    image
}

#[test]
fn the_image_is_a_count_and_little_endian_records() {
    let expected = [
        &[1, 0, 0, 0][..],
        &[255; 8],
        &[0, 0xc0, 0xfe, 0xff],
        &[2, 1, 1, 1],
        &[255, 255, 2, 0, 0xd4, 0xfe, 4, 0],
    ];
    assert_eq!(packed(&units(), 2), expected.concat());
}

#[test]
fn an_image_restores_every_field() {
    let mut restored = Pool::new(2);
    unpack(&mut restored, 2, &mut packed(&units(), 2).as_slice()).unwrap();
    assert_eq!(restored, units());
}

#[test]
fn an_older_revision_omits_a_newer_field() {
    let mut expected = packed(&units(), 2);
    expected.drain(16..18);
    assert_eq!(packed(&units(), 1), expected);

    let mut restored = units();
    unpack(&mut restored, 1, &mut expected.as_slice()).unwrap();
    assert_eq!(restored[0], Unit { shield: 0, ..units()[0] });
    assert_eq!(to_json(&restored, 1)[0].get("shield"), None);
}

#[test]
fn a_short_or_overfull_image_is_refused() {
    for revision in [1, 2] {
        let image = packed(&units(), revision);
        for len in 0..image.len() {
            let result = unpack(&mut units(), revision, &mut &image[..len]);
            assert_eq!(result, Err(ImageError::TooShort));
        }
    }
    let result = unpack(&mut units(), 2, &mut &[3, 0, 0, 0][..]);
    assert_eq!(result, Err(ImageError::Overfull { records: 3, capacity: 2 }));
}

#[test]
fn json_names_every_field_and_rounds_nothing() {
    let expected = json!([{
        "damage": "18446744073709551615",
        "speed": "-1.25",
        "shield": 258,
        "colour": "dark_blue",
        "flying": true,
        "offsets": [-1, 2, -300, 4],
    }]);
    assert_eq!(to_json(&units(), 2), expected);
}

#[test]
fn a_byte_that_stands_for_no_choice_is_shown_and_refused() {
    let mut pool = units();
    assert_eq!(check_choices(&pool, 1), Ok(()));
    pool.overwrite(1)[14] = 7;
    assert_eq!(to_json(&pool, 2)[0]["colour"], 7);
    assert_eq!(pool[0].colour, Colour::Red);
    assert_eq!(check_choices(&pool, 1), Err("7 stands for none of red, dark_blue".into()));
}

#[test]
fn a_full_pool_hands_the_record_back() {
    let mut pool = Pool::new(1);
    assert_eq!((pool.try_push(5_u8), pool.try_push(6)), (Ok(()), Err(6)));
    assert_eq!(*pool, [5]);
}

crate::records! {
    Hunter {
        prey: Handle<Hunter>,
        speed: u32,
    }
}

#[test]
fn a_handle_finds_its_record_while_others_come_and_go_and_never_another() {
    let hunter = |speed| Hunter { prey: Handle::NONE, speed };
    let mut pool = HandlePool::new(3);
    let [a, b, c] = [1, 2, 3].map(|speed| pool.insert(hunter(speed)).unwrap());
    pool[a].prey = c;
    assert_eq!(pool.insert(hunter(4)), None);
    assert_eq!((pool.remove(b), pool.remove(b)), (Some(hunter(2)), None));
    let d = pool.insert(hunter(5)).unwrap();
    assert_eq!((pool[pool[a].prey].speed, pool.get(b), pool.get(Handle::NONE)), (3, None, None));

    pool.retain(|handle, hunter| handle == d || hunter.speed == 1);
    assert_eq!(
        pool.iter().map(|(handle, it)| (handle, it.speed)).collect::<Vec<_>>(),
        [(a, 1), (d, 5)]
    );
    pool.clear();
    assert!(pool.insert(hunter(6)) > Some(d) && pool.get(a).is_none());
}

#[test]
fn an_image_whose_handles_do_not_fit_its_records_is_refused() {
    let setup = crate::Setup::new::<crate::test_games::Pinball>("duel", 2, 1).unwrap();
    let world = crate::World::<crate::test_games::Pinball>::new(&setup).unwrap();
    assert_eq!(world.to_json()["space_handles"].to_string(), "[1,2,3,4,5,6,7,8,9,10]");
    let (mut image, second_handle) = (world.image(), 4 + 10 * size_of::<crate::Body>() + 8);
    assert!(world.with_image(crate::Frame(0), &image).is_ok());
    image[second_handle] = 1;
    let error = world.with_image(crate::Frame(0), &image).err().unwrap().to_string();
    assert!(error.ends_with("in space, the handles are not those of the records"), "{error}");
}
