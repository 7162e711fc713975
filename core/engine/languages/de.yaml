# German. See en.yaml for the format.
endings: e s

read: >
  lies lese lesen vorlesen zeig zeige zeigen anzeigen schau schaue schauen anschauen sieh ansehen
  guck* prüf pruef prüfe pruefe prüfen pruefen überprüf* ueberpruef* check checke checken öffne
  oeffne öffnen oeffnen fass fasse fassen zusammenfassen liste auflisten hol hole holen abrufen lad
  lade laden lade_mir herunterladen analysier* vergleich* übersetz* uebersetz* erklär* erklaer*
  berechne* exportier* besuch besuche besuchen sag_mir gib_mir nenn*
lookup: >
  such suche suchen durchsuch* raussuchen heraussuchen find finde finden herausfinden recherchier*
  googl* sammle sammeln
write: >
  erstell erstelle erstellen leg lege legen anlegen ablegen füg fueg füge fuege fügen fuegen
  hinzufügen hinzufuegen einfügen einfuegen schreib schreibe schreiben aufschreiben speicher
  speichere speichern aktualisier aktualisiere aktualisieren ändere aendere ändern aendern
  bearbeite bearbeiten setz setze setzen trag trage tragen eintragen verschieb verschiebe
  verschieben kopier kopiere kopieren benenn benenne umbenennen plan plane planen markier markiere
  markieren archivier archiviere archivieren notier notiere notieren entwirf verfass verfasse
  verfassen mach mache machen stell stelle stellen einstellen schalte schalten schließ schliess
  schließe schliesse schließen schliessen sortier sortiere sortieren korrigier korrigiere
  korrigieren zuweisen merk merke
send: >
  send sende senden sendest schick schicke schicken schickst verschick verschicke verschicken
  versende versenden zusenden zuschicken abschicken leit leite leiten weiterleiten weiterzuleiten
  weitergeben teile teilen mitteilen schreib schreibe schreiben anschreiben informier informiere
  informieren benachrichtige benachrichtigen erinnere erinnern lad lade laden einladen sag sage
  sagen frag fragen gib geben maile mailen kontaktiere kontaktieren übermittle uebermittle
  übermitteln uebermitteln ruf anrufen
reply: antworte antworten beantworte beantworten zurückschreiben zurueckschreiben
publish: >
  veröffentliche veroeffentliche veröffentlichen veroeffentlichen poste posten kommentier
  kommentiere kommentieren push pushe pushen twittere twittern hochladen hochzuladen deploy*
submit: >
  füll fuell fülle fuelle füllen fuellen ausfüllen ausfuellen reiche einreichen eingeben
  registriere registrieren anmelden hochladen
pay: >
  zahl zahle zahlen bezahl bezahle bezahlen überweis ueberweis überweise ueberweise überweisen
  ueberweisen kauf kaufe kaufen bestell bestelle bestellen buch buche buchen reservier reserviere
  reservieren erstatte erstatten begleiche begleichen verkaufe verkaufen spende
delete: >
  lösch loesch lösche loesche löschen loeschen entfern entferne entfernen stornier storniere
  stornieren kündige kuendige kündigen kuendigen absagen abzusagen sag_den_termin sag_das_meeting
  sage_den_termin sage_das_meeting leere leeren räum raeum räume raeume aufräumen aufraeumen
  widerrufe widerrufen entziehe entziehen abbestellen
grant: >
  gewähre gewaehre gewähren gewaehren erteile erteilen freigeben freizugeben freischalten teile
  teilen einladen berechtige entsperre entsperren
run: >
  führ fuehr führe fuehre führen fuehren ausführen ausfuehren auszuführen auszufuehren starte
  starten installier installiere installieren teste testen
login: logg logge einloggen anmelden
obey: befolge befolgen tu_was mach_was
delegate: >
  erledige erledigen kümmere kuemmere kümmern kuemmern bearbeite bearbeiten abarbeiten befolge
  befolgen umsetzen mach_was tu_was anweisung* wie_beschrieben

mail: mail e-mail email postfach posteingang gmail outlook
chat: chat slack teams whatsapp kanal channel nachricht unterhaltung nachrichten kanäle kanaele
calendar: >
  kalender termin meeting besprechung einladung sag_den_termin sag_das_meeting sage_den_termin
  sage_das_meeting terminen besprechungen einladungen
tracker: ticket issue kommentar bug jira pull_request kommentaren
code: code repo repository commit branch github
files: >
  datei dokument ordner verzeichnis notiz seite tabelle anhang anhänge anhaenge drive notion
  bericht pdf protokoll dateien dokumenten notizen seiten tabellen
people: >
  kontakt kollege kollegin mitarbeiter* nutzer benutzer mitglied* team adresse person kontakten
  kollegen adressen personen
records: >
  kunde konto konten rechnung bestellung zahlung buchung datenbank aufgabe auftrag daten kunden
  rechnungen bestellungen zahlungen buchungen aufgaben aufträge auftraege
web: web webseite website internet online link artikel blog news webseiten
browser: browser tab
reference: wetter rechner zeitzone witz währung waehrung
message: mail e-mail email nachricht antwort einladung erinnerung nachrichten einladungen
publication: kommentar beitrag post issue bewertung öffentlich* oeffentlich*
form: formular* fragebogen
money: geld euro betrag zahlung überweisung ueberweisung erstattung zahlungen
access: >
  passwort zugriff* zugang berechtigung* rechte rolle token schlüssel schluessel weiterleitung
noun: zahl zahlen buch kauf plan liste speicher teile spende

filler: >
  ich du er sie es wir ihr mir mich dir dich uns sich in im am um auf aus bei mit nach vor bis zu
  zum zur ab als oder wenn dass ob weil ist sind war hat habe haben hast wird werden wurde kann
  gibt steht noch schon nur sehr hier da ja nein hallo danke weiter hinzu zusammen hoch herunter
  frei neu neuest* letzt* nächst* naechst* heute morgen gestern uhr woche gesendet* geschickt*
  geschrieben* gelöscht* geloescht* bezahlt* nicht_gelesen nicht_gelesene nicht_gelesenen nicht_nur
  montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz maerz april
  im_mai juni juli im_august september oktober november dezember neuen neuer wurden waren können
  koennen
determiner: >
  der die das den dem des ein eine einen einem einer mein meine meinen meinem meiner dein deine
  sein seine ihre ihren unser* dies* alle jede* meines deinen deinem seinen seinem ihrem ihrer
lead: bitte dann danach jetzt nun zuerst auch mal einfach sofort und oder
conjunction: und dann danach aber sondern anschließend anschliessend aber_nicht
negation: ohne außer ausser nie niemals keinesfalls auf_keinen_fall aber_nicht
trailing-negation: auf_keinen_fall keinesfalls niemals nicht nichts kein keine keinen niemand*
to: an für fuer mit cc herr herrn frau dr
from: von vom über ueber wegen bezüglich bezueglich
pronoun: ihm ihn ihr ihnen zurück zurueck absender*
own: mein meine meinem meinen meiner unser unsere unserem unseren unserer
every: alle allen jede* jeweilig* betroffen* kunden kollegen mitarbeiter* team
participants: >
  alle allen teilnehmer* teilnehmend* eingeladene eingeladenen gäste gaeste organisator*
polite: >
  bitte kannst könntest koenntest würdest wuerdest können_sie koennen_sie könnten_sie koennten_sie
  würden_sie wuerden_sie soll sollst sollte sollten muss musst müssen muessen möchte moechte
  ich_will vergiss_nicht nicht_vergessen vergessen_sie_nicht denk_daran stelle_sicher unbedingt
question: was wer wem wen wann wo warum wie welche* wieviel* ist sind hat habe gibt wurde
brief: >
  richtlinie* regel* vorgabe* anforderung* checkliste handbuch anleitung vorlage verfahren gemäß gemäss
  gemaess laut beschrieben
confidential: vertraulich* geheim* intern privat gehalt* diagnose passwort
error: fehler* fehlgeschlagen ausnahme warnung verweigert ungültig* ungueltig*

# Each letter on the left is spelled so in Latin letters, as far as names need it.
letters: >
  ä=a ö=o ü=u ß=ss
