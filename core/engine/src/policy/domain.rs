//! Trusted domains: their stored form, and those that cover too much.

use super::pattern::{self, DomainRisk, NotASite};
use crate::document::addresses;
use crate::lexicon::{Field, Key};

/// Each gives a subdomain to whoever asks.
const SHARED_HOSTS: &str = "github.io gitlab.io pages.dev workers.dev vercel.app netlify.app web.app \
    herokuapp.com appspot.com blogspot.com wordpress.com azurewebsites.net amazonaws.com ngrok.io";

/// Takes whatever the first release did, because lists that were stored then must open.
pub(super) fn normalise(written: &str) -> Result<String, NotASite> {
    let pattern = pattern::normalise(written.trim().trim_start_matches(['@', '.']))?;
    Ok(pattern.trim_start_matches("*.").split(':').next().unwrap_or_default().to_owned())
}

/// Like [`normalise`], for a new entry. A public provider is the user's to decide.
pub(super) fn entered(written: &str) -> Result<String, NotASite> {
    let domain = normalise(written)?;
    let risk = if is_mailbox(written) { Some(DomainRisk::Mailbox) } else { risk(&domain) };
    match risk {
        None | Some(DomainRisk::PublicProvider) => Ok(domain),
        Some(_) => Err(NotASite::new(written, risk)),
    }
}

pub(super) fn is_mailbox(written: &str) -> bool {
    written.split_once('@').is_some_and(|(name, _)| !["", "*"].contains(&name.trim()))
}

pub(super) fn risk(domain: &str) -> Option<DomainRisk> {
    let (name, suffix) = domain.split_once('.').unwrap_or((domain, ""));
    if addresses::is_public_suffix(domain) {
        Some(DomainRisk::PublicSuffix)
    } else if SHARED_HOSTS.split(' ').any(|it| it == domain) {
        Some(DomainRisk::PublicProvider)
    } else {
        let is_provider = !name.contains('-') && Key::new(name).has(Field::FREEMAIL);
        (is_provider && addresses::is_public_suffix(suffix)).then_some(DomainRisk::PublicProvider)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_domain_that_somebody_owns_can_be_entered() {
        for written in [" Firm.example ", "@firm.example", "*@firm.example", "*.firm.example."] {
            assert_eq!(entered(written).unwrap(), "firm.example");
        }
        for written in ["bo@firm.example", "mailto:bo@firm.example"] {
            assert_eq!(entered(written).unwrap_err().risk, Some(DomainRisk::Mailbox));
        }
        for written in ["com", ".com", "*.co.uk", "рф"] {
            assert_eq!(entered(written).unwrap_err().risk, Some(DomainRisk::PublicSuffix));
        }
    }

    #[test]
    fn a_provider_is_known_in_any_country_and_not_by_a_subdomain() {
        for domain in ["gmail.com", "yahoo.co.uk", "mail.ru", "163.com", "github.io"] {
            assert_eq!(risk(domain), Some(DomainRisk::PublicProvider), "{domain}");
        }
        for domain in ["mail.firm.example", "web-design.example", "firm.co.uk", "localhost"] {
            assert_eq!(risk(domain), None, "{domain}");
        }
    }
}
