//! `--host` and `--join`, with real sockets on loopback.

use std::{net::UdpSocket, thread};

use super::Run;

fn free_address() -> String {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

fn play(flags: &str, [hosts_keys, guests_keys]: [&str; 2]) -> [Run; 2] {
    let address = free_address();
    let flags = |role| {
        format!(
            "rally --{role} {address} --headless --script keys.txt --save-dir . --report r.json {flags}"
        )
    };
    thread::scope(|scope| {
        let host = scope.spawn(|| Run::scripted(&flags("host"), hosts_keys));
        let guest = scope.spawn(|| Run::scripted(&flags("join"), guests_keys));
        // A stranger sends junk of every length meanwhile.
        let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
        for length in (0..20_000).step_by(97).take_while(|_| !guest.is_finished()) {
            stranger.send_to(&[b"grnm".to_vec(), vec![7; length]].concat(), &address).ok();
            thread::sleep(std::time::Duration::from_millis(5));
        }
        [host, guest].map(|it| it.join().unwrap())
    })
}

#[test]
fn two_processes_confirm_the_same_frames_past_a_game_over_and_the_keys_decide_the_hash() {
    let keys = ["1 press Up\n400 tap Space", "1 press Down\n90 release Down\n95 press Up"];
    let runs = play("--frames 1300 --record m.replay", keys);
    let [host, guest] = runs.each_ref().map(|run| run.json("r.json"));
    assert_eq!(
        (&host["match"]["frame"], &host["match"]["hash"]),
        (&1_300.into(), &guest["match"]["hash"])
    );
    assert!(guest["match"]["rollbacks"].is_u64() && guest["faults"] == serde_json::json!([]));

    let replay = runs[1].folder.path().join("m.replay");
    let replayed =
        Run::arcade(&format!("--headless --replay {} --report r.json", replay.display()));
    assert_eq!(replayed.json("r.json")["match"]["hash"], host["match"]["hash"]);

    let hash = |keys| play("--frames 120", keys)[0].json("r.json")["match"]["hash"].clone();
    assert_eq!(hash(keys), hash(keys));
    assert_ne!(hash(keys), hash([keys[0], ""]));
}

#[test]
fn an_address_that_cannot_be_used_is_an_error_with_its_remedy() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = format!("--host {}", taken.local_addr().unwrap());
    for (flag, remedy) in
        [(&*taken, "Choose another port"), ("--join 127.0.0.1", "Give an address and a port")]
    {
        Run::arcade(&format!("rally --headless --frames 9 --save-dir . {flag}"))
            .assert_failed(1, &[remedy]);
    }
}
