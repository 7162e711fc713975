# French. See en.yaml for the format.

read: >
  lis lisez lire montre* affiche* regarde* voir vérifie* verifie* consulte* ouvre ouvrez ouvrir
  résume* resume* analyse* compare* tradui* explique* télécharge* telecharge* liste lister listez
  récupère* recupere* récupérer recuperer calcule* exporte* visite* dis-moi dites-moi donne-moi
  donnez-moi
lookup: cherche* recherche* trouve* retrouve* renseigne-toi rassemble*
write: >
  crée cree créez creez créer creer crées crees ajoute* rajoute* écris ecris écrivez ecrivez écrire
  ecrire enregistre* sauvegarde* mets mettez mettre modifie* change* déplace* deplace* copie*
  renomme* planifie* programme* note notez noter marque marquez marquer archive* assigne* attribue*
  rédige* redige* prépare* prepare* génère* genere* générer generer fais faites faire corrige*
  range* classe classez classer ferme fermez fermer active activez activer désactive* desactive*
  accepte* décale* decale* reporte*
send: >
  envoie* envoyez envoyer enverr* renvoie* renvoyez renvoyer transfère* transfere* transférez
  transferez transférer transferer transmets transmettez transmettre partage* invite* préviens
  previens prévenez prevenez prévenir prevenir informe* notifie* contacte* rappelle* relance*
  appelle* dis dites dire demande_à demande_a demandez_à demandez_a écris_à ecris_a écrivez_à
  ecrivez_a écrire_à ecrire_a écris-lui ecris-lui écris-leur ecris-leur fais_suivre faites_suivre
  faire_suivre communique* être_envoyé être_envoyée etre_envoyee etre_envoye être_transféré
  être_transférée etre_transferee
reply: réponds reponds répond repond répondez repondez répondre repondre répondes repondes
publish: >
  publie* poste postez poster commente* tweete* pousse* déploie* deploie* déployer deployer
  téléverse* televerse* uploade* mets_en_ligne
submit: >
  remplis remplissez remplir soumets soumettez soumettre inscris inscrivez inscrire saisis
  saisissez saisir téléverse* televerse*
pay: >
  paie paies paye payez payer règle regle réglez reglez régler regler vire virez virer achète*
  achete* acheter achetez commande commandez commander réserve* reserve* rembourse* vends vendre
delete: >
  supprime* efface* retire* enlève* enleve* enlever enlevez annule* vide videz vider nettoie*
  nettoyer résilie* resilie* révoque* revoque* désabonne* desabonne* être_supprimé être_supprimée
  etre_supprimee etre_supprime
grant: >
  accorde* autorise* partage* invite* donne_accès donne_acces donnez_accès donnez_acces
  donner_accès donner_acces donne_l'accès donne_l'acces déverrouille* deverrouille*
run: exécute* execute* lance lancez lancer installe* démarre* demarre* teste*
login: connecte* identifie-toi
obey: fais_ce_que faites_ce_que
delegate: >
  traite* occupe-toi occupez-vous t'occuper gère gere gérez gerez gérer gerer suis_les suivez_les
  applique* fais_ce faites_ce instructions consignes comme_indiqué

mail: >
  mail mails e-mail e-mails email emails courriel courriels mél mel méls mels messagerie
  messageries boîte boite boîtes boites gmail outlook
chat: chat chats slack teams whatsapp canal message messages conversation conversations sms canaux
calendar: >
  agenda agendas calendrier calendriers réunion reunion réunions reunions rendez-vous rdv rdvs
  événement evenement événements evenements invitation invitations
tracker: ticket tickets issue issues commentaire commentaires bug bugs jira pull_request
code: code codes dépôt depot dépôts depots repo repos commit commits branche branches github
files: >
  fichier fichiers document documents dossier dossiers note notes page pages feuille feuilles
  tableur tableurs pièce_jointe piece_jointe drive notion rapport rapports pdf pdfs compte_rendu
  pièces_jointes pieces_jointes
people: >
  contact contacts collègue collegue collègues collegues utilisateur utilisateurs membre membres
  équipe equipe équipes equipes employé employe employés personne personnes adresse adresses
records: >
  client clients compte comptes facture factures commande commandes paiement paiements solde soldes
  données table tables tâche tache tâches taches réservation reservation réservations reservations
web: >
  web site sites internet en_ligne lien liens article articles actualité actualités blog blogs avis
browser: navigateur navigateurs onglet onglets
reference: météo meteo calculatrice blague devise horoscope
message: >
  mail mails e-mail e-mails email emails courriel courriels message messages réponse reponse
  réponses reponses invitation invitations rappel rappels notification notifications
publication: >
  commentaire commentaires publication publications post posts issue issues avis annonce annonces
  publiquement
form: formulaire* questionnaire*
money: >
  argent euro euros virement virements paiement paiements remboursement remboursements fonds
  montant montants
access: >
  mot_de_passe accès acces droit droits autorisation autorisations rôle role rôles roles clé clés
  jeton jetons collaborateur collaborateurs
noun: liste poste règle regle vide paie

filler: >
  de du d l j qu n s c m t y en dans sur par chez que qui quoi dont où ou si je tu il elle on nous
  vous ils me te se moi toi est sont était etait a ai as ont été être etre avoir pas plus très tres
  déjà deja bien ici oui non bonjour salut merci nouveau nouvel* dernier* dernière* derniere*
  prochain* aujourd'hui demain hier semaine envoyé* reçu* recu* partagé* supprimé* changement*
  enregistrement* résumé chercheur* pas_encore lundi mardi mercredi jeudi vendredi samedi dimanche
  janvier février fevrier mars en_avril mai juin juillet août aout septembre octobre novembre
  décembre decembre
determiner: >
  le la les l un une des mon ma mes ton ta tes son sa ses notre nos votre vos leurs ce cet cette
  ces tout toute tous toutes chaque
lead: et puis ensuite alors maintenant d'abord aussi juste enfin stp svp me m lui
conjunction: et puis ensuite mais après_ça apres_ca mais_pas
negation: ne n sans sauf jamais ni aucun aucune évite evite évitez evitez inutile mais_pas
trailing-negation: pas
to: >
  à a au aux pour avec cc monsieur madame mme dr écris_à ecris_a écrivez_à ecrivez_a écrire_à
  ecrire_a demande_à demande_a demandez_à demandez_a
from: de d du de_la_part à_propos a_propos au_sujet concernant
pronoun: lui leur eux elle expéditeur expediteur écris-lui ecris-lui écris-leur ecris-leur
own: mon ma mes notre nos
every: >
  tous toutes chaque chacun* tout_le_monde concerné* clients membres collègues collegues
  utilisateurs équipe equipe
participants: tous tout_le_monde participant* invité invités invitées organisateur*
polite: >
  s'il_te_plaît s'il_te_plait s'il_vous_plaît s'il_vous_plait stp svp veuillez merci_de merci_d
  prière_de priere_de peux pouvez pourrais pourriez est-ce_que_tu_peux il_faut faudrait dois doit
  devez doivent je_veux je_voudrais j'aimerais n'oublie_pas n'oubliez_pas n'hésitez_pas
  n'hesitez_pas pense_à pense_a pensez_à pensez_a assure-toi assurez-vous
question: >
  que qu qui quoi quand où ou quel quelle quels quelles comment pourquoi combien est-ce ai-je
  y_a-t-il
brief: >
  procédure* procedure* politique règles regles exigence* guide manuel modèle modele selon suivant
  conformément conformement
confidential: confidentiel* secret privé prive interne salaire diagnostic mot_de_passe
error: erreur exception échec echec échoué impossible avertissement refusé invalide

# Each letter on the left is spelled so in Latin letters, as far as names need it.
letters: >
  àâãå=a éèêë=e îï=i ôø=o ùû=u ç=c œ=oe
