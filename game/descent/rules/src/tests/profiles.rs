//! The profile's text.

use super::*;

const FORMAT_1: &str = "maxdepth 13\nruns 6\nextractions 3\nagent 0 cleaver plate charm bandage stimpack - - - -\nstash saber plate vest smg bow charm lantern spurs\n";

#[test]
fn a_full_profile_gives_every_field_and_is_written_back_as_it_was() {
    let sandbox = open(FULL, 1).unwrap();
    let Camp { record, tree, home, stash, .. } = sandbox.camp();
    assert_eq!(
        *record,
        Record { xp: 5_000_000_000, max_depth: 120, runs: 9, extractions: 4, since_rescue: 17 }
    );
    assert_eq!((tree[0][..3].to_vec(), tree[4][0], sandbox.camp().points()), (vec![3, 1, 0], 5, 9));
    let affixes = [Affix::Freezing, Affix::Shocking, Affix::Keen].map(Into::into);
    let saber = Item {
        exists: true.into(),
        kind: Kind::Saber.into(),
        rarity: Rarity::Rare.into(),
        affix_count: 2,
        affixes,
    };
    assert_eq!(
        home.kits[1],
        Kit {
            present: true.into(),
            traits: [7, 2, 3],
            worn: [saber, Item::of(Kind::Plate), Item::of(Kind::Charm)]
        }
    );
    assert_eq!(
        (home.bag[1], home.bag[15], stash.len(), stash[2]),
        (Item::none(), Item::of(Kind::Ammo), 3, Item::of(Kind::Battery))
    );
    assert_eq!(sandbox.profile(), FULL);
    assert!(open(&sandbox.profile(), 1).unwrap().world.image() == sandbox.world.image());
}

#[test]
fn line_ends_letter_case_spacing_and_order_do_not_matter() {
    let backwards: String = FULL.lines().rev().flat_map(|line| [line, " # why\n"]).collect();
    for text in [
        FULL.to_uppercase().replace('\n', "\r\n\r\n"),
        FULL.replace(' ', " \t ").replace('\n', " \r "),
        backwards,
    ] {
        assert_eq!(open(&text, 1).unwrap().profile(), FULL);
    }
}

#[test]
fn format_1_loses_nothing_and_old_upgrades_are_refunded() {
    let sandbox = open(&format!("{FORMAT_1}upgrades 3 0 1 2\nxp 50"), 1).unwrap();
    assert_eq!(
        sandbox.camp().record,
        Record {
            xp: 50 + 400 * (6 + 1 + 3),
            max_depth: 13,
            runs: 6,
            extractions: 3,
            since_rescue: 0
        }
    );
    assert_eq!(
        (sandbox.bagged(), sandbox.camp().stash.len()),
        (vec![Kind::Bandage, Kind::Stimpack], 8)
    );
    assert!(
        sandbox.profile().contains("version 2\n")
            && sandbox.profile().contains("agent 0 cleaver plate charm\n")
    );

    let agents: String =
        (0..5).map(|index| format!("agent {index} smg - -{}\n", " ammo".repeat(6))).collect();
    let crowded = open(&format!("{agents}stash{}", " vest".repeat(48)), 1).unwrap();
    assert_eq!((crowded.bagged().len(), crowded.camp().stash.len()), (16, 48 + 14));
    assert_eq!(open(&crowded.profile(), 1).unwrap().profile(), crowded.profile());
}

#[test]
fn a_bad_line_is_named() {
    for (old, new, message) in [
        ("version 2", "castles 3\nversion 3", "line 3: the profile was made by a newer version"),
        ("runs 9", "runs -9", "line 4: expected a whole number"),
        ("runs 9", "runs 9\nRUNS 8", "line 5: line 4 already gives `runs`"),
        ("runs 9", "rnus 9", "line 4: a line starts with"),
        ("vest lantern", "lantern vest", "line 8: lantern is not worn as armour"),
        ("vest lantern", "vest lantern ammo", "line 8: that is more than an operative carries"),
        ("agent 3 knife:fine:burning", "agent 3 -", "line 14: an operative needs a weapon"),
        ("agent 3", "agent 5", "line 14: expected a whole number from 0 to 4"),
        ("agent 3", "# ", "line 15: no `agent` has that position"),
        ("cleaver", "clever", "line 19: there is no item \"clever\""),
        ("piercing", "piercing:hale", "line 19: an item has at most three affixes"),
        ("vigor 5", "vigor 6", "line 22: expected a whole number from 0 to 5"),
    ] {
        let error = open(&FULL.replace(old, new), 1).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}
