//! The result of every desync tool: what differs between two versions of one frame.

use serde_json::Value as Json;

use crate::{Choice, Cursor, Frame, Game, Input, LastWrite, Peer, Peers, Seat, World};

/// The most fields that are traced to their rule. Each one slows the resimulation down.
const MAX_TRACED: usize = 32;
const MAX_COMMANDS: usize = 5;

/// What two sides disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Cause {
    /// They have different setups or inputs.
    Inputs,
    /// The same inputs gave them different states.
    State,
}

/// The first difference between two sides. Its texts may come from users: escape them before
/// showing them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Divergence {
    /// The first frame that differs.
    pub frame: Frame,
    /// What differs there.
    pub cause: Cause,
    /// Whether the game itself fails at that frame: it panics, or refuses a state of its own.
    pub is_failure: bool,
    /// The two sides, in the order of [`FieldDiff::a`] and [`FieldDiff::b`].
    pub sides: [Side; 2],
    /// The values that differ. Empty if the evidence holds no state.
    pub fields: Vec<FieldDiff>,
    /// The peers that are proved wrong.
    pub culprits: Peers,
    /// The conclusion, in a sentence or two.
    pub verdict: String,
    /// The last commands that went to the parts that differ, oldest first.
    pub commands: Vec<LoggedCommand>,
}

/// One side of a comparison.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Side {
    /// The name to show, such as `seat 3` or `rebuilt`.
    pub name: String,
    /// The side's state image, which may be invalid.
    pub image: Option<Vec<u8>>,
}

/// One value that differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldDiff {
    /// A JSON Pointer into the state, or one that starts with `/inputs` or `/setup`.
    pub path: String,
    /// The first side's value; null if it lacks the record.
    pub a: Json,
    /// The second side's value.
    pub b: Json,
    /// The peer that has the value `b`, if the second side is a peer.
    pub peer: Option<Peer>,
    /// Whether the field's writes were traced.
    pub is_traced: bool,
    /// The last write, if tracing found one.
    pub last_write: Option<LastWrite>,
    /// The rules that changed the field before that, in the same step. Any of them may be at fault.
    pub earlier_rules: Vec<&'static str>,
}

/// A command in the log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoggedCommand {
    /// The frame that it was fed to.
    pub frame: Frame,
    /// Who gave it.
    pub seat: Seat,
    /// The command in the JSON that `drive` takes, or its raw bytes if it is not a command of the
    /// game.
    pub command: Json,
}

impl Side {
    /// A side without a state image.
    pub fn named(name: impl ToString) -> Self {
        Self { name: name.to_string(), image: None }
    }

    /// A side and its state.
    pub fn with_image(name: impl ToString, image: Vec<u8>) -> Self {
        Self { image: Some(image), ..Self::named(name) }
    }
}

impl Divergence {
    /// A divergence with no fields, commands or culprits yet.
    pub fn new(frame: Frame, cause: Cause, sides: [Side; 2], verdict: impl ToString) -> Self {
        Self {
            frame,
            cause,
            is_failure: false,
            sides,
            fields: Vec::new(),
            culprits: Peers::NONE,
            verdict: verdict.to_string(),
            commands: Vec::new(),
        }
    }

    /// Steps `world` to the divergent frame with the inputs in `log`, which holds an
    /// [`InputLog`](crate::InputLog)'s bytes. Fills in each field's last write, and the commands.
    pub fn investigate<G: Game>(&mut self, world: &mut World<G>, log: &[u8]) {
        self.watch(world);
        let mut cursor = Cursor::new(world.players());
        while cursor.frame < self.frame && cursor.read(log).is_some() {
            if world.frame() < cursor.frame {
                world.step_or_crash(&cursor.inputs);
            }
        }
        self.take_last_writes(world);
        self.list_commands(world, log);
    }

    pub(super) fn watch<G: Game>(&self, world: &mut World<G>) {
        world.watch(self.fields.iter().take(MAX_TRACED).map(|field| &*field.path));
    }

    pub(super) fn take_last_writes<G: Game>(&mut self, world: &mut World<G>) {
        for (field, (last_write, earlier_rules)) in
            self.fields.iter_mut().zip(world.take_last_writes())
        {
            field.is_traced = true;
            if field.last_write.is_none() {
                field.last_write = last_write;
                field.earlier_rules = earlier_rules;
            }
        }
    }

    pub(super) fn list_commands<G: Game>(&mut self, world: &World<G>, log: &[u8]) {
        let parts: Vec<_> =
            self.fields.iter().filter_map(|f| Some(world.locate(&f.path)?.part)).collect();
        let mut seats: Vec<_> = Seat::all(world.players()).collect();
        let is_affected = |seat: &Seat| parts.contains(&world.game().part_of(*seat));
        if seats.iter().any(is_affected) {
            seats.retain(is_affected);
        }
        let mut cursor = Cursor::new(world.players());
        let mut latest = Vec::new();
        while let frame = cursor.frame
            && frame < self.frame
            && cursor.read(log).is_some()
        {
            let logged = seats.iter().map(|&seat| (frame, seat, cursor.inputs[seat.index()]));
            latest.extend(logged.filter(|(.., input)| !input.command.is_empty()));
            latest.drain(..latest.len().saturating_sub(MAX_COMMANDS));
        }
        let logged = |(frame, seat, input)| LoggedCommand {
            frame,
            seat,
            command: input_to_json::<G>(input)["command"].take(),
        };
        self.commands = latest.into_iter().map(logged).collect();
    }
}

/// Every value that differs between two JSON documents. A record that one lacks counts as one value.
pub fn differences(a: &Json, b: &Json) -> Vec<FieldDiff> {
    let mut found = Vec::new();
    collect(&mut String::new(), a, b, &mut found);
    found
}

fn collect(path: &mut String, a: &Json, b: &Json, found: &mut Vec<FieldDiff>) {
    let children: Vec<(String, &Json, &Json)> = match (a, b) {
        _ if a == b => return,
        (Json::Object(ours), Json::Object(theirs)) => {
            let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
            keys.map(|key| (key.replace('~', "~0").replace('/', "~1"), &a[key], &b[key])).collect()
        }
        (Json::Array(ours), Json::Array(theirs)) => {
            let indices = 0..ours.len().max(theirs.len());
            indices.map(|index| (index.to_string(), &a[index], &b[index])).collect()
        }
        _ => {
            let (path, a, b) = (path.clone(), a.clone(), b.clone());
            return found.push(FieldDiff {
                path,
                a,
                b,
                peer: None,
                is_traced: false,
                last_write: None,
                earlier_rules: Vec::new(),
            });
        }
    };
    let len = path.len();
    for (key, a, b) in children {
        path.extend(["/", &key]);
        collect(path, a, b, found);
        path.truncate(len);
    }
}

pub(super) fn input_to_json<G: Game>(Input { present, held, command }: Input) -> Json {
    fn show(value: Option<impl serde::Serialize>, bytes: &[u8]) -> Json {
        let raw = || (!bytes.is_empty()).then_some(bytes).into();
        value.and_then(|value| serde_json::to_value(value).ok()).unwrap_or_else(raw)
    }
    serde_json::json!({
        "present": present,
        "held": show(held.unpack::<G::Held>(), held.as_bytes()),
        "command": show(command.unpack::<G::Command>(), command.as_bytes()),
    })
}
