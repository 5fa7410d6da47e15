//! `docs/examples/tug-online`, which drives `Online` from a loop of its own.

use super::Process;
use crate::program::{Program, RunOutput, example};

#[test]
fn two_copies_of_the_example_agree_on_a_certified_result_and_record_it() {
    let gemlock = Program::new();
    let start = |name, invite: &str| {
        let line = format!("{name} 127.0.0.1:0 {invite}");
        Process::spawn(&gemlock, name, gemlock.command_of(&example("tug-online"), &line))
    };
    let mut host = start("host", "");
    host.wait_until("invite", |host| host.output("out").ends_with('\n'));
    let guest = start("guest", &host.output("out"));
    let result = guest.wait().exits(0).prints("with 12 pulls").prints("Certified: true").out;
    host.wait().exits(0).prints(&result);

    let mut verify = gemlock.command_of(&example("tug"), "replay verify guest/tug.replay --json");
    assert_eq!(RunOutput::from(verify.output().unwrap()).exits(0).json()["certified"], true);
}
