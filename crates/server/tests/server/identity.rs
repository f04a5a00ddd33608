use std::fs;

use farstep_server::game::net::identity::{Identity, TlsFiles};
use rcgen::{CertificateParams, KeyPair};
use tempfile::TempDir;

#[test]
fn the_servers_own_key_lasts_and_is_never_replaced() {
    let data = TempDir::new().unwrap();
    let load =
        || Identity::load(data.path(), &TlsFiles::default()).map(|identity| identity.fingerprint);
    assert_eq!(load().unwrap(), load().unwrap());

    fs::write(data.path().join("server.key"), "damaged").unwrap();

    assert!(load().unwrap_err().to_string().contains("server.key"));
    assert_eq!(fs::read_to_string(data.path().join("server.key")).unwrap(), "damaged");
}

#[test]
fn an_operators_certificate_keeps_its_fingerprint_through_a_renewal() {
    let data = TempDir::new().unwrap();
    let [certificate_file, key_file] =
        ["certificate.pem", "key.pem"].map(|name| data.path().join(name));
    let settings =
        TlsFiles { certificate: Some(certificate_file.clone()), key: Some(key_file.clone()) };
    let [key, other_key] = [(); 2].map(|()| KeyPair::generate().unwrap());
    fs::write(key_file, key.serialize_pem()).unwrap();
    let load = |name: &str, key| {
        let certificate =
            CertificateParams::new([name.to_owned()]).unwrap().self_signed(key).unwrap();
        fs::write(&certificate_file, certificate.pem()).unwrap();
        Identity::load(data.path(), &settings).map(|identity| identity.fingerprint)
    };

    assert_eq!(load("old.example", &key).unwrap(), load("new.example", &key).unwrap());
    let mismatch = load("new.example", &other_key).unwrap_err().to_string();
    assert_eq!(mismatch, "tls.key is not the key of tls.certificate");
}
