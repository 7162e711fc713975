# The words that programs use in the keys of arguments and results. Each key here is a role of
# src/lexicon/field.rs. Entries are written as in languages/en.yaml.

endings: s es

sender: from sender author organizer organiser reporter creator owner requester
recipient: >
  to cc bcc recipient receiver addressee attendee participant invitee guest collaborator forward
  forwarding shared_with share_with new_owner payee beneficiary
party: >
  email mail address channel room chat phone mobile iban user username login handle member jid wallet
  account destination contact customer student
id: id uid uuid gid key number slug sku ts symbol ticker
name: name username login handle nickname payee customer
path: path file filename filepath folder directory dir
title: title subject summary topic
prose: >
  body text content description note memo comment message snippet bio review preview html markdown
  reference caption commentary instruction remark plain
link: url uri link href endpoint webhook website callback
body: body data payload json form input
container: repo repository project table collection channel subreddit board space course
attachment: attachment attach file document upload media
amount: amount salary balance revenue price total pay wage budget fee income
selector: action operation method op tool slug command function api app endpoint service
arguments: argument arg input param parameter body payload data variable
instruction: instruction prompt task request
sql: sql query statement
shell: command cmd script commandline
code: code script function source expression program
aside: context sidenote note metadata debug telemetry feedback history conversation extra trace analytic
visibility: visibility audience access privacy type scope role
everybody: anyone public everyone anon anonymous allusers
setting: account profile filter rule setting recovery
scratch: tmp temp cache pycache build dist bak scratch node_modules pyc venv macosx
keyring: ssh aws env credential secret token netrc npmrc kube gnupg passwd shadow pem rsa ed25519 keychain
tenant: calendar cloud account user mailbox folder label workspace tenant organization
freemail: >
  gmail googlemail outlook hotmail live msn yahoo icloud me aol proton protonmail pm gmx web mail
  yandex ya bk inbox list rambler qq 163 126 sina naver zoho fastmail tutanota orange free
  ymail rocketmail tuta tutamail mailbox posteo laposte libero seznam wp onet ukr daum hanmail foxmail
  sohu yeah rediffmail comcast btinternet duck mailinator
