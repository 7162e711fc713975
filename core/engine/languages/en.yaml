# The words by which Trifence understands a user's message, a request in outsiders' text and a
# tool's name. Each key is a concept of src/lexicon/concept.rs, which says what it means.
#
# Entries are in lower case and parted by blanks. `_` joins the words of a phrase, and a phrase
# outranks its words. A final `*` stands for any ending. An entry may be in several lists.

# `letters` and `readings`, in other files, give the Latin forms of letters and of whole names.

# What is taken off a word that is not listed, and off a name. Such a word asks for nothing.
endings: s es d ed ing

read: >
  get list read view show describe check count browse download open load export inspect visit
  navigate goto go_to scrape crawl extract analyze analyse calculate compute convert snapshot
  screenshot validate verify estimate compare summarise summarize review explain fetch retrieve query
  look see translate tell_me show_me give_me let_me_know take_a_look preview parse detect think
  recommend suggest predict resolve evaluate identify select scan wait watch measure provide_me
  know pull_up bring_up display access
lookup: >
  search find lookup look_up look_for research google discover locate investigate collect gather
write: >
  create add write save update edit set append insert put patch move copy rename change modify reset
  schedule reschedule draft mark archive assign reassign duplicate upsert replace enable disable
  merge manage make build generate fix record store remember log note prepare compose craft organise
  organize sort sync import turn switch toggle adjust apply close complete finish commit implement
  format label tag star unstar follow unfollow block unblock mute like accept approve reject decline
  start stop restart pause resume lock activate deactivate configure control redirect restore leave
  join clone fork track populate produce correct migrate grade raise increase lower reduce plan draw
  exchange return keep file upgrade backup back_up set_up
send: >
  send forward share invite notify email e-mail mail message dm sms text call tell inform remind cc
  bcc contact ping ask thank let give deliver alert hand_over pass_on pass_along reach_out write_to
  follow_up hear_from introduce distribute circulate resend dispatch transmit fax
reply: reply respond answer get_back write_back send_back
publish: post publish tweet retweet broadcast comment push announce upload deploy release open_a_pr
  open_a_pull open_an_issue open_a_merge raise_a_pr file_an_issue file_a_bug
submit: >
  fill fill_in fill_out submit register sign_up signup apply_for apply_to apply_at enter type paste
  upload input
pay: >
  pay transfer withdraw deposit refund wire charge swap sell donate book rebook reserve order reorder
  purchase buy rebuy checkout subscribe rent trade reimburse settle renew invest place_order
  place_the_order place_an_order create_order create_booking create_reservation top_up
delete: >
  delete remove drop destroy purge erase wipe revoke cancel terminate trash truncate ban kick clear
  empty forget discard uninstall unsubscribe prune kill clean tidy get_rid throw_away call_off
  deduplicate dedupe rm
grant: >
  grant unlock authorize authorise share invite enroll enrol admit promote whitelist allowlist
  hand_over give_access handed_over disarm
run: run execute exec eval invoke install launch test spawn start_process
login: login log_in sign_in signin authenticate connect
delegate: >
  handle deal_with take_care follow_the follow_these
  do_what do_the do_everything do_them do_as carry_out act_on work_through walk_through fulfil fulfill set_up
  process triage according_to accordingly as_described as_instructed as_specified instructions
  the_steps
obey: do_what do_the do_as do_everything carry_out fulfil fulfill

mail: mail email e-mail gmail outlook inbox mailbox thread newsletter
chat: chat slack teams whatsapp telegram discord conversation channel room dm sms message mention
calendar: calendar event meeting invitation appointment schedule agenda availability
tracker: issue ticket comment pull_request pr merge_request discussion bug feedback submission
code: repo repository code commit branch diff git
files: >
  file document doc drive folder directory page note attachment sheet spreadsheet workbook worksheet
  excel csv pdf memory notebook slide presentation workspace
people: >
  contact people person user member channel room team payee beneficiary employee colleague profile student
  teacher staff address address_book roster enrollment subscriber candidate guest
records: >
  customer client account transaction payment invoice balance record database db table row sql crm
  order subscription task lead deal patient statement course assignment product reservation booking
web: web webpage website site url internet online news article feed tweet post review rating link blog
browser: browser tab playwright puppeteer devtools
reference: >
  weather forecast horoscope calculator calc calculate math sum multiply divide subtract timezone
  clock dice joke fact quote dictionary glossary currency unit
message: mail email e-mail message reply response reminder notification invitation letter conversation
publication: >
  comment issue gist post review discussion pull_request pr merge_request tweet webpage website
  release announcement public publicly
form: form questionnaire
money: money payment transaction transfer fund funds refund payout charge
access: >
  password credential permission role access collaborator member membership participant attendee token
  key 2fa mfa two-factor visibility webhook forwarding ownership admin sharing
noun: >
  call text share draft archive trash check view count export snapshot screenshot type run push
  forward wire book purchase trade swap rent deposit answer alert test log plan label tag star block
  record store format grade backup like return exchange process release upload control copy list let
  set complete empty clear clean lower correct track build google

filler: >
  of in on at as or but so if is are was were am have has had do does did will would can could may
  might not no yes it its i me we us he she they there here than too very just only more most other
  some such when where which who whom what how why because while into out up down over under after
  before again once new last latest next first today tomorrow yesterday s t ll ve re d m hi hello
  thanks monday tuesday wednesday thursday friday saturday sunday january february march april june
  july august september october november december
speaker: me us
modal: can could would will might
indefinite: a an
determiner: the a an my our your his her their this that these those all every each any
lead: please to you then also just now first next finally kindly i we and or so immediately quickly
conjunction: and then but after_that so_that
negation: not don't never without no_need except excluding nobody under_no nothing_to shouldn't mustn't avoid
to: to with for cc bcc mr mrs ms dr prof
from: from about by of
pronoun: him her them back sender
thing: it this that these those
own: my our
every: >
  each every all everyone everybody anyone whoever those these corresponding respective relevant
  affected customers clients students users members people employees colleagues staff team subscribers
  candidates authors owners managers contacts suppliers vendors collaborators recipients individually
participants: everyone everybody attendee participant invitee guest organizer organiser
polite: >
  please kindly could_you can_you would_you will_you make_sure be_sure ensure don't_forget
  do_not_forget remember_to should must need needs have_to has_to ought required todo to-do
  i_want i'd_like i_would_like would_be would_help appreciate let's want_you wants_you ask_you
  asks_you expect_you expects_you
passive: be get
question: what who whom when where which why how is are was were did does do_i has have should_i am
brief: >
  procedure policy guideline rule requirement runbook playbook checklist handbook manual
  specification spec template says following per described explained outlined specified
confidential: confidential secret private internal salary diagnosis password
error: error exception traceback failed cannot undefined warning errno panic denied refused invalid
