//! What programs written against release 0.1.0 may rely on.
#![expect(deprecated, reason = "the old names are what is tested")]

use trifence_engine::Form::Sent;
use trifence_engine::{
    Abilities, Answer, Firewall, Place, Provenance, Replay, Shelf, Told, Traffic, provenance,
};

#[test]
fn the_old_names_still_work() {
    let mut firewall = Firewall::new([7; 16]);
    let place = Place { tab: 1, site: "https://chat.example".into(), incognito: false };
    let traffic = Traffic { form: Sent, url: "https://a.example".into(), ..Traffic::default() };
    firewall.inspect(&place, "1", &traffic, Some(r#"{"id":1,"method":"tools/list"}"#), 0);

    let mut restarted = Firewall::new([8; 16]);
    restarted.load(Shelf::Pins, &firewall.save(Shelf::Pins)).unwrap();
    restarted.restore_place(&place, &firewall.save_place(&place).unwrap()).unwrap();
    let Told { servers, .. } = restarted.told(&place);
    assert_eq!(servers[0].name, "https://a.example");
    assert!(!Abilities::default().way_out);
    assert_eq!(provenance(&[("Age".into(), "5".into())].into()), Provenance::Cache);
}

#[test]
fn an_engine_can_be_shared_between_threads() {
    let shared = std::sync::Arc::new((Firewall::new([7; 16]), Replay::new("off".parse().unwrap())));
    assert!(std::thread::spawn(move || shared.0.questions().is_empty()).join().unwrap());
}

#[test]
fn the_three_old_answers_are_still_taken() {
    for (answer, fate) in
        [(Answer::Stop, "stopped"), (Answer::Allow, "sent"), (Answer::Always, "sent")]
    {
        let mut browser = crate::holds::holding();
        let id = browser.firewall.questions()[0].id.clone();
        assert_eq!(crate::browser::fates(&browser.firewall.answer(&id, answer, 0)), [fate]);
    }
}
