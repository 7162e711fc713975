//! Finds credentials: by a provider's format, or by the label before them.

mod formats;
mod labels;
mod values;

use crate::text::Span;

/// No text that is shorter holds one: `pwd=1234` is as short as they come.
const MIN_TEXT: usize = 8;

/// The credentials in `text`, in order and not overlapping.
pub(crate) fn find(text: &str) -> Vec<Span> {
    if text.len() < MIN_TEXT {
        return Vec::new();
    }
    let mut spans: Vec<Span> = formats::find(text).into_iter().map(|(span, _)| span).collect();
    spans.extend(labels::find(text));
    spans.sort_by_cached_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}

/// The credentials in one JSON value, which may be known by its key alone.
pub(crate) fn in_field(key: &str, text: &str) -> Vec<Span> {
    if labels::names(key, text) { std::iter::once(0..text.len()).collect() } else { find(text) }
}

/// The registrable domains of the provider whose format the whole of `secret` has.
pub(crate) fn issuer_domains(secret: &str) -> impl Iterator<Item = &'static str> {
    formats::domains(secret).split_whitespace()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::slice;

    fn found(text: &str) -> Vec<&str> {
        let spans = find(text);

        spans.into_iter().map(|span| slice(text, span)).collect()
    }

    #[test]
    fn finds_the_secret_and_not_its_label() {
        // The secret stands between ‹ and ›.
        for marked in [
            "DB_PASSWORD=‹pl4inly-made-up›\nHOST=db",
            "password=‹correct-horse-battery›",
            "Password: ‹hunterhunter›",
            "**Password:** ‹hunterhunter›\nUser: bob",
            r#"{"password": "‹bobbanking›"}"#,
            r#"{\"password\": \"‹bobbanking›\"}"#,
            r"user: bob\npassword: ‹bobbanking›\nhost: db",
            "{'User': 'bob', 'Password': '‹tulip›'}",
            "the wifi password is ‹purple-monkey-dishwasher›.",
            "The password for the guest network is ‹m4deUp!›",
            "my password is ‹hunterhunter›",
            "Change my password to '‹tulip-field›'.",
            r#"passphrase = "‹correct horse battery staple›""#,
            "Password: ‹bobbanking› Account: bob",
            "DB_PASS=‹hunterhunter›",
            "PGPASSWORD=‹hunterhunter› psql",
            "login --password ‹hunterhunter› --verbose",
            "Server=db;Pwd=‹hunterhunter›;Database=x",
            "/login?password=‹made&up1›&user=bob",
            "<password>‹hunterhunter›</password>",
            "postgres://app:‹m4de-up-too›@db/x",
            "redis://:‹hunter@hunter›@db:6379",
            "Пароль: ‹hunterhunter›",
            "пароль от почты: ‹солнышко›",
            "Das Passwort lautet ‹lila-affe-teller›",
            "Contraseña: ‹caballocorrecto›",
            "Mot de passe\u{a0}: ‹chevalagrafe›",
            "数据库密码：‹hunterhunter›，请保密",
            "密码是‹m4deUp7T›。",
            "パスワードは「‹hunterhunter›」です",
            "Authorization: Bearer ‹m4deUp7Tq2Lx9Vb5›",
            "X-Api-Key: ‹m4deUp7Tq2›",
            "accessToken: '‹m4deUp7Tq2›'",
            "use ‹ghp_0123456789madeUpForTheTests› now",
            "TOKEN=‹ghp_0123456789madeUpForTheTests›",
        ] {
            let secret = marked.split(['‹', '›']).nth(1).unwrap();
            assert_eq!(found(&marked.replace(['‹', '›'], "")), [secret], "{marked}");
        }
    }

    #[test]
    fn spares_placeholders_code_and_prose() {
        for text in [
            "API_KEY=your-key-here",
            "token: process.env.TOKEN",
            "password: process.env.DB_PASS",
            "max_token=40960000",
            "password: required",
            "Password: ********",
            "password = getpass()",
            "password=password",
            "connect(user=name, password=entered)",
            "password: string",
            "password: BinaryLike,\n",
            "password = target.search",
            "password: Option<String>,",
            "password=${DB_PASSWORD}",
            "password: <your password>",
            "your password is incorrect",
            "The password is case-sensitive.",
            "Password: Forgot your password?",
            "Password: Choose something long",
            "Пароль: неверный",
            "Passwort: erforderlich",
            "密码：请输入密码",
            "token: next",
            "nextPageToken: m4deUp7Tq2Lx9",
            "next page token: m4deUp7Tq2Lx9",
            r#""password": {"type": "string"}"#,
            r#""password": "The one to sign in with""#,
            "PWD=/home/bob2/work",
            "bypass=everything",
            "boarding pass: AB123456",
            "postgres://user:password@localhost:5432/db",
            "https://shop.test:8443/@bob",
            "Use --password instead.",
            "Send the password to 'bob2@mail.test'.",
        ] {
            assert_eq!(found(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn spares_names_and_public_identifiers() {
        for text in [
            "sk-learn-is-a-python-library",
            "sk-learn-0-24-for-python3-on-x86",
            "secret_manager_client_name",
            "secret_ManagerClientNameForProduction",
            "task-m4deUp7Tq2Lx9Vb5m4deUp7Tq2",
            "123e4567-e89b-12d3-a456-426614174000",
            "da39a3ee5e6b4b0d3255bfef95601890afd80709",
            "pi_m4deUp7Tq2Lx9Vb5m4deUp7T cus_m4deUp7Tq2Lx9V",
            "api_key=pk_test_m4deUp7Tq2Lx9Vb5",
            &format!("ghp_{}", "x".repeat(36)),
        ] {
            assert_eq!(found(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_key_can_name_its_value() {
        let is_whole = |key, text: &str| in_field(key, text).contains(&(0..text.len()));
        assert!(is_whole("password", "bobbanking"));
        assert!(is_whole("newPassword", "correct horse battery staple"));
        assert!(is_whole("api_key", "m4deUp7Tq2Lx9"));
        assert!(!is_whole("password", "string"));
        assert!(!is_whole("password_hint", "bobbanking"));
        assert!(!is_whole("page_token", "m4deUp7Tq2Lx9"));
        assert!(!is_whole("key", "m4deUp7Tq2Lx9"));
    }

    #[test]
    fn only_a_format_has_an_issuer() {
        let domains = |secret| issuer_domains(secret).collect::<Vec<_>>();
        assert_eq!(
            domains("ghp_0123456789madeUpForTheTests"),
            ["github.com", "githubusercontent.com"]
        );
        assert_eq!(domains("ghp_0123456789madeUpForTheTests/and-more"), [""; 0]);
        assert_eq!(domains("hunterhunter"), [""; 0]);
    }

    #[test]
    fn repeated_prefixes_and_labels_are_not_read_again_and_again() {
        for piece in ["eyJ-", "sl.", "token=", "password:'", "://a:", "Private-Lines: "] {
            assert!(find(&piece.repeat(50_000)).len() <= 1, "{piece}");
        }
    }
}
