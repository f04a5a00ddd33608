### Deutsch. A language model made this translation, and no person has checked it.

## Rules

rules-open-between = Ein Datum von { $from } bis { $until } (UTC)
rules-open-from = Ein Datum ab { $from } (UTC)
rules-open-until = Ein Datum bis { $until } (UTC)
rules-spell-cast = Du brauchst { $time }, um ihn zu wirken.
rules-spell-cooldown = Nach { $time } kannst du ihn wieder wirken.
rules-quest-defeat = Zu besiegen – { $tally }
rules-gate-toll = Zoll: { $toll }
rules-gate-closed = Geschlossen. Nötig: { $dates }
rules-zone-bars = { $zone }: kein Weg hinaus per { $routes }
rules-route =
    { $route ->
        [gate] Tor
        [home] Heim
        [item] Gegenstand
        [lead] Führung
        [recall] Rückruf
        [return] Rückkehr
        [spell] Zauber
        [station] Station
       *[visit] Besuch
    }

## The language

language-name = Deutsch
settings-language = Sprache
settings-language-about = Deutsch ist die Übersetzung eines Sprachmodells.
countdown = { $minutes }m { $seconds }s
countdown-minutes = { $minutes }m
countdown-seconds = { $seconds }s

## Requirements, and more that a server sends in English

requirement-skill = { $skill } Stufe { $level }
requirement-quest = „{ $quest }“ abgeschlossen
requirement-equipped = { $tag } angelegt
requirement-discovered = { $place } entdeckt
server-find-it-on-foot = Finde den Ort zu Fuß.
server-leads-elsewhere = Dieser Teleport würde dich woandershin bringen.
server-crowded = Zu viele Verbindungen warten auf die Anmeldung. Versuche es gleich noch einmal.
server-no-such-world = Es gibt keine Welt namens { $name }.

## Teleports

teleport-home = Heim
teleport-casting = Wirken... { $percent }%
teleport-home-orb = Heimkugel der Minikarte
teleport-cast-bar = { $route }-Teleport   { $seconds },{ $tenths }s
teleport-cast-bar-to = Teleport: { $place }   { $seconds },{ $tenths }s
teleport-teleport = Teleport
teleport-examine = Ansehen
teleport-key =
    { $name ->
        [Enter] Enter
        [Esc] Esc
        [Tab] Tab
        [Space] Leertaste
        [Backspace] Rücktaste
        [Delete] Entf
        [Insert] Einfg
        [Home] Pos1
        [End] Ende
        [PageUp] Bild auf
        [PageDown] Bild ab
        [Up] Hoch
        [Down] Runter
        [Left] Links
        [Right] Rechts
       *[other] { $name }
    }
teleport-choose = Wähle ein Ziel
teleport-close = Schließen
teleport-here = Du bist hier
teleport-requirement-met = { $text }: erfüllt
teleport-requirement-unmet = { $text }: nicht erfüllt
teleport-fare = Preis: { $text }
teleport-undiscovered = Unentdeckt
teleport-favourite = Favorit: { $name }
teleport-favourites-help = Ein Klick auf den Stern oder F hält einen Ort oben.
teleport-touch-help = Tippe auf einen Stern, um einen Ort oben zu halten.
teleport-gamepad-help = A wählt, Y hält einen Ort oben, und B schließt.
teleport-confirm = Teleport: { $name }?
teleport-yes = Ja
teleport-no = Nein
teleport-refusal-not-a-traveller = Das ist kein Charakter, der sich teleportieren kann.
teleport-refusal-dead = Tot kannst du dich nicht teleportieren.
teleport-refusal-busy = Du teleportierst dich bereits.
teleport-refusal-moved = Im Gehen kannst du keinen Teleport wirken.
teleport-refusal-gate-still-open = Du hast schon ein Tor offen.
teleport-refusal-cooldown = Der { $route }-Teleport klingt noch ab. Noch { $time }.
teleport-refusal-in-combat = Im Kampf kannst du dich nicht teleportieren.
teleport-refusal-teleblocked = Ein Zauber blockiert deine Teleports. Noch { $time }.
teleport-refusal-restricted-zone = { $name }: Von hier kannst du dich nicht teleportieren.
teleport-refusal-forbidden = { $text }
teleport-refusal-hook-failed = Der Server konnte diesen Teleport nicht prüfen.
teleport-refusal-not-finite = Dieser Teleport führt nirgendwohin.
teleport-refusal-no-such = { $text }
teleport-refusal-unknown = Einen solchen Teleport kennst du nicht.
teleport-refusal-behind-gate = { $name } lässt sich nur von vorn betreten.
teleport-refusal-out-of-range = { $name } ist zu weit entfernt.
teleport-refusal-requirements = Für den Teleport dorthin brauchst du: { $list }.
teleport-refusal-cost = Dir fehlt: { $list }.
teleport-refusal-already-there = Du bist schon dort: { $name }.
teleport-refusal-already-in-world = Du bist schon in der Welt { $name }.
teleport-refusal-no-entry = { $name }: Dorthin kannst du dich nicht teleportieren.
teleport-refusal-no-copy = { $name } hat gerade keinen Platz für dich. Versuche es später noch einmal.
teleport-refusal-no-room = Dort ist kein Platz zum Stehen.
teleport-refusal-no-room-for-gate = Vor dir ist kein Platz für ein Tor.
teleport-refusal-near-another-gate = Hier ist kein Platz für ein Tor: { $name } steht zu nah.
teleport-refusal-world-full = Die Welt { $name } ist voll.
teleport-refusal-declined = Du kannst diesen Teleport nicht bezahlen.
teleport-refusal-other = { $text }
teleport-cancellation-dead = Der Tod hat deinen Teleport beendet.
teleport-cancellation-teleblocked = Ein Zauber hat deinen Teleport blockiert.
teleport-cancellation-in-combat = Ein Kampf hat deinen Teleport unterbrochen.
teleport-cancellation-moved = Deine Bewegung hat den Teleport unterbrochen.
teleport-cancellation-cancelled = Dein Teleport wurde abgebrochen.
teleport-interruption-leads-elsewhere = Dein Teleport würde jetzt woandershin führen.
teleport-interruption-not-ready = Das Ziel war nicht rechtzeitig bereit.
teleport-interruption-turned-back = Die andere Welt war nicht erreichbar.
teleport-interruption-other = { $text }
teleport-abandoned-timed-out = Der Server hat auf deinen Teleport nicht geantwortet.
teleport-abandoned-disconnected = Die Verbindung brach während deines Teleports ab. Ein bezahlter kommt trotzdem an.
teleport-route =
    { $route ->
        [blink] Sprung
        [gate] Tor
        [home] Heim
        [item] Gegenstands
        [lead] Gruppen
        [recall] Rückruf
        [respawn] Wiederkehr
        [spell] Zauber
        [station] Stations
        [visit] Besuchs
        [world] Welten
        [return] Rückkehr
       *[other] { $title }
    }
teleport-refusal-world-unavailable =
    Du kannst nicht in die Welt { $name } reisen: { $obstacle ->
        [down] Sie läuft nicht oder antwortet nicht
        [draining] Sie schließt gerade
        [incompatible] Sie hat eine andere Version
        [full] Sie ist voll
        [no-database] Die Datenbank des Reichs ist nicht erreichbar
        [unreached] Dein Spiel kam nicht zu ihr durch
       *[other] Sie hat dich abgewiesen
    }.

## What each command does

command-home = Zum Heim teleportieren
command-cast = Einen Teleportzauber wirken
command-travel = Von einer Station in Reichweite teleportieren
command-back = Zum Beginn der letzten Reise zurückkehren
command-mark = Diese Stelle für einen Rückruf benennen
command-unmark = Eine Marke vergessen
command-recall = Zu einer Marke teleportieren
command-use = Einen Gegenstand für einen Teleport verbrauchen
command-gate = Einen Zauber als Tor für alle wirken
command-enter = Durch ein Tor in Reichweite gehen
command-worlds = Die Welten des Reichs auflisten
command-world = An diese Stelle in einer anderen Welt teleportieren
command-visit = Fragen, ob du jemanden besuchen darfst
command-summon = Jemanden zu dir rufen
command-invite = Jemanden in deine Gruppe einladen
command-leave = Deine Gruppe verlassen
command-dismiss = Als Anführer ein Mitglied entlassen
command-promote = Als Anführer die Führung abgeben
command-party = Mit deiner Gruppe sprechen, überall; auch p
command-reset = Als Anführer eure Instanz neu beginnen lassen
command-lead = Einen Zauber für die Gruppe in deiner Nähe wirken
command-hand = Jemandem neben dir Gegenstände anbieten
command-accept = Ein Angebot annehmen
command-decline = Ein Angebot ablehnen
command-withdraw = Dein Angebot zurückziehen
command-offers = Angebote erlauben oder abstellen
command-say = Mit allen in der Nähe sprechen
command-whisper = Jemandem zuflüstern, überall; auch w
command-reply = Auf das letzte Flüstern antworten; auch r
command-ignore = Worte und Angebote von jemandem ausblenden
command-report = Jemanden den Moderatoren melden
command-unignore = Jemanden wieder hören
command-walk = Zu einem Punkt gehen
command-blink = Bis zu 10 m auf einen Punkt zu springen
command-dress = Robe, Haut und Hut wählen
command-stop = Gehen, Kämpfen und Wirken beenden
command-attack = Das nächste Monster angreifen
command-fireball = Einen Feuerball auf dein Ziel oder das nächste Monster werfen
command-talk = Eine Quest in Reichweite annehmen oder abgeben
command-equip = Einen Gegenstand anlegen
command-unequip = Einen Gegenstand ablegen
command-bind = Die Feuerstelle in Reichweite zum Heim machen
command-link = Einen Einmalcode für ein weiteres Gerät holen
command-here = Diese Stelle als `arrival`-Zeile für eine Zieldatei zeigen
command-help = Die Befehle auflisten oder einen erklären
command-who = Zeigen, wer online ist
command-op = Einen Befehl des Servers geben, wenn deine Rolle es erlaubt
argument-spell = ZAUBER
argument-station = STATION
argument-destination = ZIEL
argument-name = NAME
argument-item = GEGENSTAND
argument-gate = TOR
argument-world = WELT
argument-player = SPIELER
argument-text = TEXT
argument-space = RAUM
argument-count = ANZAHL
argument-quest = QUEST
argument-command = BEFEHL
argument-robe = ROBE
argument-skin = HAUT
argument-hat = HUT

## The web page. Each of these is one line, with no selector.

page-about = Eine Insel, auf der kein Ort fern ist.
page-name = Dein Name
page-play = Spielen
page-play-as = Als { $name } spielen
page-entering = Betreten…
page-loading = Laden…
page-loading-share = Laden… { $percent } %
page-starting = Starten…
page-join = Spiele mit den anderen auf { $host }.
page-alone = Spiele allein. Dein Spielstand bleibt in diesem Browser.
page-have-code = Ich habe einen Code
page-code = Von /link auf deinem anderen Gerät oder vom Betreiber
page-download = Spielstand sichern
page-upload = Spielstand laden
page-loaded = Der Spielstand ist geladen.
page-reload = Neu laden
page-cannot-draw-title = Dieser Browser kann das Spiel nicht darstellen
page-cannot-draw = Farstep braucht WebGPU oder WebGL2. Schalte die Hardwarebeschleunigung ein oder nimm einen anderen Browser.
page-no-server-file = Die server.json der Seite ließ sich nicht abrufen ({ $status }).
page-no-game = Das Spiel ließ sich nicht abrufen ({ $status }). Vielleicht wurde es gerade aktualisiert.
page-cannot-start = Farstep konnte nicht starten
page-left-title = Bis zum nächsten Mal
page-left = Du hast die Insel verlassen. Schließe diesen Tab oder lade ihn neu, um weiterzuspielen.
page-no-graphics-title = Das Bild ging verloren
page-no-graphics = Der Browser hat dem Spiel die Grafik entzogen. Lade neu, um weiterzuspielen.
page-crash-title = Farstep wurde beendet
page-crash = Etwas ging schief. Lade neu, um vom letzten Spielstand weiterzuspielen.
page-no-storage = Dieser Browser lässt die Seite nichts speichern, dein Spiel ginge also verloren.
page-other-tab = Dein Spiel ist in einem anderen Tab offen. Spiele dort, oder schließe ihn und versuche es noch einmal.
page-too-large = Diese Datei ist zu groß für einen Farstep-Spielstand.
page-replace = Das ersetzt, was dieser Browser für { $names } gespeichert hat. Fortfahren?
page-damaged = Der Spielstand ist geladen, aber die Daten für { $names } sind beschädigt und wurden ausgelassen.

## The title screen

title-motto = Die ganze Insel ist nur einen Schritt entfernt.
title-name = Dein Name
title-play = Spielen
title-host-caption = Andere unter dieser Adresse beitreten lassen
title-host-address = Adresse zum Hosten
title-host = Hosten
title-join-caption = Einem Server beitreten
title-join-address = Adresse des Servers
title-join = Beitreten
title-code-caption = Mit Code, vom anderen Gerät oder vom Betreiber
title-code = Einmalcode
title-create = Neuen Charakter erstellen
title-characters = Deine Charaktere
title-new-character = Neuer Charakter
title-on-address = auf { $address }
title-on-a-server = auf einem Server
title-in-own-world = in deiner eigenen Welt
title-unplayed-on-server = Du hast auf { $address } noch nicht als { $name } gespielt. Deine anderen Charaktere bleiben, wie sie sind.
title-unplayed-in-own-world = Du hast in deiner eigenen Welt noch nicht als { $name } gespielt. Deine anderen Charaktere bleiben, wie sie sind.
title-bad-host-address = Gib zum Hosten eine IP-Adresse und einen Port an, etwa 0.0.0.0:5750.
title-code-without-server = Ein Code gilt für einen Server. Wähle „Beitreten“ oder lösche den Code.

## Loading

loading-joining = Verbinde mit { $address }…
loading-waking = Die Insel erwacht…
loading-download = Lade die Welt: { $received } von { $expected } MB
loading-searching = Die Verbindung zu deiner Welt ist abgebrochen. Suche eine andere…
loading-waiting = Die Welt { $world } hat deinen Charakter und antwortet nicht. Warte, bis sie ihn freigibt…
loading-crowded = Gerade melden sich viele Spieler an. Warte, bis du an der Reihe bist…

## Why a session has ended

failure-title = Verbindung getrennt
failure-reconnect = Neu verbinden
failure-unreachable = Der Server unter { $address } ist nicht erreichbar. Prüfe die Adresse und ob sein UDP-Port offen ist.
failure-unreachable-in-browser = Der Server unter { $address } ist nicht erreichbar. Versuche es gleich noch einmal.
failure-key-changed = Der Schlüssel des Servers unter { $address } hat sich geändert. Vielleicht gibt sich jemand für ihn aus. Wenn sein Betreiber diesen Fingerabdruck bestätigt, starte neu mit --trust { $fingerprint }
failure-not-trusted = Der Server unter { $address } hat nicht den mit --trust angegebenen Schlüssel. Vielleicht gibt sich jemand für ihn aus. Prüfe Adresse und Fingerabdruck mit seinem Betreiber.
failure-busy = Beim Server unter { $address } warten zu viele Verbindungen auf die Anmeldung. Versuche es gleich noch einmal.
failure-older-server = Auf dem Server unter { $address } läuft eine ältere Version von Farstep. Bitte seinen Betreiber um ein Update.
failure-breach = Die Verbindung wurde getrennt, denn der Server { $breach }.
failure-content = Die Welt des Servers lässt sich nicht laden: { $why }
failure-content-unreadable = Diese Version von Farstep kann sie nicht lesen. Installiere die Version des Servers.
failure-sent-in-circles = Die Welten des Reichs schicken dich immer wieder hin und her. Versuche es gleich noch einmal.
failure-no-page = Du wurdest in die Welt { $world } geschickt, die keine Seite für Browser hat. Sag dem Betreiber Bescheid.
failure-lost = Die Verbindung zum Server ist abgebrochen.
failure-key-file-unusable = { $path } lässt sich nicht verwenden: { $why }.
failure-key-file-damaged = { $path } lässt sich nicht verwenden: Die Datei ist beschädigt.

## Saves of solo play

solo-save-unreadable = Diese Datei ist kein Farstep-Spielstand oder ist beschädigt: { $why }.
solo-save-unusable = Dieser Spielstand lässt sich nicht verwenden: { $why }.
solo-save-no-key = Diese Datei ist beschädigt: Ihr fehlt der Schlüssel für { $name }.

## The menu

menu-title = Menü
menu-resume = Weiter
menu-controls = Steuerung
menu-settings = Einstellungen
menu-link = Gerät verknüpfen
menu-title-screen = Titelbild
menu-quit = Beenden
menu-stop-hosting-question = Hosten beenden?
menu-stop-hosting-warning =
    { $guests ->
        [one] Wenn du gehst, wird dein Gast getrennt. Sein Charakter wird gespeichert.
       *[other] Wenn du gehst, werden deine { $guests } Gäste getrennt. Ihre Charaktere werden gespeichert.
    }
menu-stay = Bleiben
menu-stop-hosting = Hosten beenden

## The panels' tabs. A short name has to fit under an icon.

tab-menu = Menü
tab-spellbook = Zauberbuch
tab-spellbook-short = Zauber
tab-inventory = Inventar
tab-inventory-short = Tasche
tab-skills = Fertigkeiten
tab-skills-short = Talente
tab-map = Weltkarte
tab-map-short = Karte

## Settings

settings-off = Aus
settings-on = An
settings-quality = Qualität
settings-quality-about = Schatten, Leuchten und glatte Kanten
settings-resolution = Auflösung
settings-resolution-about = Dynamisch: weniger Pixel, wenn es ruckelt
settings-adaptive = Dynamisch
settings-full = Voll
settings-low = Niedrig
settings-high = Hoch
settings-full-screen = Vollbild
settings-full-screen-about = Ohne Rahmen
settings-scale = UI-Größe
settings-scale-about = Text und Fenster
settings-small = Klein
settings-normal = Normal
settings-large = Groß
settings-reduced-motion = Weniger Bewegung
settings-reduced-motion-about = Kein Drehen, Pulsieren oder Funkeln
settings-hints = Tipps
settings-hints-about = Die ersten Schritte beim Reisen
settings-offers = Angebote
settings-offers-about = Besuche und Rufe anderer Spieler
settings-volume = Lautstärke
settings-effects = Effekte
settings-ambience = Umgebung
settings-set-aside = Deine Einstellungen ließen sich nicht lesen ({ $cause }), daher gelten die Standardwerte. Die Datei bleibt als { $path } erhalten.

## Controls

controls-invitation = Klicke eine Taste an, um sie zu ändern.
controls-asking = Drück Taste
controls-key = Taste: { $name }
controls-reset = Zurücksetzen
controls-swapped = Taste mit „{ $name }“ getauscht.
controls-unusable = Diese Taste geht nicht.
controls-fixed = Klicke zum Gehen, Angreifen, Reden oder Benutzen. Ziehen mit rechts dreht die Kamera, das Mausrad zoomt. Klicke einen Namen an zum Besuchen, Rufen oder Flüstern. Enter öffnet den Chat, Esc bricht Zauber ab oder schließt Fenster.
binding-forward = Vorwärts
binding-back = Rückwärts
binding-left = Nach links
binding-right = Nach rechts
binding-turn-left = Blick nach links
binding-turn-right = Blick nach rechts
binding-tilt-up = Kamera hoch
binding-tilt-down = Kamera runter
binding-fireball = Feuerball
binding-strike = Schlag
binding-blink = Sprung
binding-tablet = Tafel benutzen
binding-spell = Fluchtzauber
binding-home = Heimreise
binding-return = Rückkehr
binding-station = Station benutzen
binding-examine = Station ansehen
binding-use = Reden, Heim setzen
binding-spellbook = Zauberbuch
binding-inventory = Inventar
binding-skills = Fertigkeiten
binding-map = Karte
binding-full-screen = Vollbild

## Gestures. Each stands before its effect, and the two read as one sentence.

gesture-tap = Tippe
gesture-tap-effect = auf Boden oder Minikarte zum Gehen, auf alles andere zum Angreifen, Reden oder Benutzen.
gesture-tap-name = Tippe
gesture-tap-name-effect = auf einen Namen zum Besuchen, Rufen oder Flüstern.
gesture-drag = Ziehe,
gesture-drag-effect = um die Kamera zu drehen oder eine Liste oder die Karte zu verschieben.
gesture-pinch = Spreize
gesture-pinch-effect = zwei Finger, um Kamera oder Karte zu zoomen.
gesture-hold = Halte
gesture-hold-effect = einen Knopf gedrückt, um zu lesen, was er tut.
gesture-stop = Stopp
gesture-stop-effect = neben der Zauberleiste bricht einen Zauber ab. Gehen tut das auch.

## Linking another device

link-page-about = Spiele diesen Charakter auch im Browser oder an einem anderen Computer. Dieses Gerät funktioniert weiter, und wer sich zuletzt anmeldet, hat den Charakter.
link-page-asking = Frage den Server…
link-page-no-answer = Der Server hat keinen Code geschickt. Versuche es noch einmal.
link-page-expired = Dieser Code ist abgelaufen.
link-page-time-left = Er gilt einmal, und noch { $time } lang.
link-page-copy = Kopieren
link-page-new-code = Neuer Code
link-page-copied = Code kopiert.
link-page-not-copied = Der Code lässt sich nicht kopieren: { $why }
link-page-this-game = diesem Spiel
link-page-steps =
    Tritt auf dem anderen Gerät { $server } mit dem Namen { $name } und diesem Code bei. Das Titelbild und die Seite eines Servers haben ein Feld dafür, im Terminal geht --claim CODE.

    Gib ihn niemandem sonst: Wer ihn benutzt, kann von da an deinen Charakter spielen.

## Who speaks

voice-whisper = { $name } flüstert:
voice-whisper-to = An { $name }:
voice-announcement = [Server]
voice-moderator = [Moderator] { $name }:
voice-server-to-you = [Server, an dich]
voice-party = [Gruppe] { $name }:
voice-villager = Gute Reise.

## Offers in the log

offered-gift = { $from } bietet dir { $gift } an.
offered-party = { $from } lädt dich in eine Gruppe ein.
offered-lead = { $from } führt die Gruppe an. Ziel: { $place }.
offered-summon-to = { $from } ruft dich zu sich: { $place }.
offered-summon = { $from } ruft dich zu sich.
offered-visit = { $from } möchte dich besuchen.
offering-gift = Du bietest { $to } { $gift } an.
offering-party = Du lädst { $to } in deine Gruppe ein.
offering-lead = Du bittest { $to } mitzukommen.
offering-summon = Du rufst { $to } zu dir.
offering-visit = Du fragst, ob du { $to } besuchen darfst.
offer-closed-accepted =
    { $direction ->
        [incoming] Du nimmst das Angebot von { $other } an.
       *[outgoing] { $other } nimmt an.
    }
offer-closed-declined =
    { $direction ->
        [incoming] Du lehnst das Angebot von { $other } ab.
       *[outgoing] { $other } lehnt ab.
    }
offer-closed-withdrawn =
    { $direction ->
        [incoming] { $other } zieht das Angebot zurück.
       *[outgoing] Du ziehst dein Angebot an { $other } zurück.
    }
offer-closed-left =
    { $direction ->
        [incoming] Das Angebot von { $other } ist hinfällig, weil einer von euch gegangen ist.
       *[outgoing] Dein Angebot an { $other } ist hinfällig, weil einer von euch gegangen ist.
    }
offer-closed-dead =
    { $direction ->
        [incoming] Das Angebot von { $other } ist hinfällig, weil einer von euch gestorben ist.
       *[outgoing] Dein Angebot an { $other } ist hinfällig, weil einer von euch gestorben ist.
    }
offer-closed-same-party =
    { $direction ->
        [incoming] Das Angebot von { $other } ist hinfällig, weil ihr in derselben Gruppe seid.
       *[outgoing] Dein Angebot an { $other } ist hinfällig, weil ihr in derselben Gruppe seid.
    }
offer-closed-expired =
    { $direction ->
        [incoming] Das Angebot von { $other } ist abgelaufen.
       *[outgoing] Dein Angebot an { $other } ist abgelaufen.
    }
offer-closed-lapsed =
    { $direction ->
        [incoming] Das Angebot von { $other } ist verfallen, weil { $other } weitergezogen ist.
       *[outgoing] Dein Angebot an { $other } ist verfallen, weil du weitergezogen bist.
    }
offer-closed-superseded =
    { $direction ->
        [incoming] Das Angebot von { $other } ist hinfällig, weil deines angenommen wurde.
       *[outgoing] Dein Angebot an { $other } ist hinfällig, weil du das Gegenangebot angenommen hast.
    }

## Arrivals

arrival-in-world = Du bist in der Welt { $world }.
arrival-crossed = Du wechselst in die Welt { $world }.
arrival-respawn = Du erwachst hier: { $place }.
arrival-at = Du kommst an: { $place }.
arrival-in-the-wilds = Du kommst in der Wildnis an.

## Ways to a place

way-on-foot = Zu Fuß
way-home = Heim
way-return = Rückkehr
way-recall = Rückruf zu { $mark }
way-free = Kostenlos
way-after-a-walk = { $cost }, nach { $metres } m Fußweg
way-not-found = Du findest keinen Weg dorthin.

## HUD: common

hud-close = Schließen
hud-count-of = { $count } von { $most }
hud-distance = { $metres } m
hud-experience-gained = +{ $gain } EP
hud-magic-level = Magie { $level }
hud-needs = Braucht { $lacking }

## HUD: banners

hud-banner-new-spell = Neuer Zauber: { $spell }
hud-banner-quest-done = { $quest } ist geschafft
hud-banner-discovered = Entdeckt
hud-banner-banished = Verbannt
hud-banner-banished-advice = Lauf zum Tor oder lass dich von einem Freund rufen.
hud-banner-died = Du bist gefallen
hud-banner-died-advice = Du behältst alles, was du bei dir hattest.

## HUD: casting, home and return

hud-cast-to-anywhere = Irgendwo
hud-cast-to-world = Welt { $world }
hud-home-tip =
    Heimteleport
    Kostenlos, aber langsam: Gehen oder Kampf bricht ihn ab.
hud-stop = Stopp
hud-stop-label = Zauber abbrechen
hud-return = Rückkehr
hud-return-tip =
    Rückkehr
    Zum Start deiner letzten Reise, für { $price }.
hud-return-to = Rückkehr nach { $place }
hud-return-in = Rückkehr in { $wait }
hud-return-nowhere = Kein Rückweg
hud-return-nowhere-short = Kein Ziel

## HUD: chat

hud-chat = Chat
hud-chat-line = Chatzeile
hud-chat-reply = Antw.
hud-chat-reply-tip =
    Antworte flüsternd auf das letzte Flüstern.
    Oder gib /r ein
hud-chat-send = Senden
hud-chat-help = Hilfe
hud-chat-complete-key = Tab

## HUD: dialogue and prompts

hud-dialogue-report = Es ist getan
hud-dialogue-hand-in = { $wanted } übergeben
hud-dialogue-not-yet = Ich habe eine Aufgabe, aber noch nicht für dich. Du brauchst: { $needs }.
hud-dialogue-accept = Ich mache es
hud-dialogue-leave = Leb wohl
hud-prompt-talk = Mit { $giver } reden
hud-prompt-bind = Zum Heim machen
hud-prompt-reset = { $name } zurücksetzen
hud-prompt-reset-sure = Sicher? Besiegte kehren zurück

## HUD: gifts

hud-gift-title = An { $name } übergeben
hud-gift-choose = { $label } wählen
hud-gift-all = Alle
hud-gift-cancel = Abbrechen
hud-gift-offer = Anbieten
hud-gift-prompt =
    { $touch ->
        [1] Tippe auf einen Gegenstand.
       *[other] Klicke auf einen Gegenstand.
    }
hud-gift-summary = { $gift }, du hast { $held }

## HUD: hints

hud-hint-numbered = { $title }  ·  { $number } von { $count }
hud-hint-skip = Tipps aus
hud-hint-skip-label = Tipps überspringen
hud-hint-walk-title = Gehen
hud-hint-walk =
    { $touch ->
        [1] Tippe auf den Boden, um dorthin zu gehen. Wische, um dich umzusehen.
       *[other] Klicke auf den Boden oder nutze { $keys }. Ziehe mit der rechten Maustaste, um dich umzusehen.
    }
hud-hint-gate-title = Geh durch ein Tor
hud-hint-gate =
    { $touch ->
        [1] Im Torbogen siehst du { $beyond }. Geh hinein oder tippe darauf.
       *[other] Im Torbogen siehst du { $beyond }. Geh hinein oder klicke darauf.
    }
hud-hint-look-title = Wähle dein Aussehen
hud-hint-look =
    { $touch ->
        [1] Tippe auf die Tasche, um Farben und Hut zu wählen.
       *[other] Drücke { $key } oder klicke auf die Tasche, um Farben und Hut zu wählen.
    }
hud-hint-look-open = Wähle Farben und Hut und schließe dann die Tasche.
hud-hint-spell-title = Wirke einen Zauber
hud-hint-spell =
    { $touch ->
        [1] Tippe auf das Buch, um dein Zauberbuch zu öffnen.
       *[other] Drücke { $key } oder klicke auf das Buch, um dein Zauberbuch zu öffnen.
    }
hud-hint-spell-open =
    { $touch ->
        [1] Tippe auf { $spell }. Das kostet ein paar Runen und wirkt sogar im Kampf.
       *[other] Klicke auf { $spell }. Das kostet ein paar Runen und wirkt sogar im Kampf.
    }
hud-hint-blink-title = Weiche aus
hud-hint-blink =
    { $touch ->
        [1] Ein Ring am Boden zeigt, wo ein Schlag treffen wird. Geh hinaus oder tippe auf den Blitz, um nach vorn zu springen.
       *[other] Ein Ring am Boden zeigt, wo ein Schlag treffen wird. Geh hinaus oder drücke { $key }, um zum Mauszeiger zu springen.
    }
hud-hint-home-title = Kehre heim
hud-hint-home =
    { $touch ->
        [1] Tippe auf Heim und spare dir den langen Weg. Das ist kostenlos, aber langsam.
       *[other] Drücke { $key } oder klicke auf Heim und spare dir den langen Weg. Das ist kostenlos, aber langsam.
    }
hud-hint-home-casting = Steh still, bis das Portal dich mitnimmt. Gehen bricht den Zauber ab.
hud-hint-station-title = Reise per Station
hud-hint-station =
    { $touch ->
        [1] Tippe auf Teleport, um per { $station } zu reisen. Wähle { $to }.
       *[other] Drücke { $key } oder klicke auf Teleport, um per { $station } zu reisen. Wähle { $to }.
    }

## HUD: hosting

hud-hosting-started = Du bist Gastgeber. { $reach }
hud-hosting-private = Nur dieser Rechner kann beitreten, unter { $address }.
hud-hosting-network = Freunde in deinem Netzwerk treten unter { $address } bei. Für andere leite UDP-Port { $port } weiter und nenne deine öffentliche Adresse.
hud-hosting-tip =
    { $touch ->
        [1]
            Tippe, um die Adresse zu kopieren.
            { $reach }
       *[other]
            Klicke, um die Adresse zu kopieren.
            { $reach }
    }
hud-hosting-copied = { $address } kopiert.
hud-hosting-copy-failed = Die Adresse lässt sich nicht kopieren: { $why }
hud-hosting-guests =
    { $count ->
        [0] keine Gäste
        [one] { $count } Gast
       *[other] { $count } Gäste
    }

## HUD: hotbar

hud-hotbar-no-target = Kein Gegner ist in der Nähe.
hud-hotbar-fireball = Feuerball
hud-hotbar-fireball-about = { $least } bis { $most } Schaden aus { $reach } m, alle { $seconds } Sekunden. Eröffne damit den Kampf.
hud-hotbar-strike = Schlag
hud-hotbar-strike-about = { $least } bis { $most } Schaden aus { $reach } m, bis das Monster fällt.
hud-hotbar-blink = Sprung
hud-hotbar-blink-about = Bis zu { $range } m zum Mauszeiger oder geradeaus. Kostenlos, auch im Kampf.
hud-hotbar-use = { $item } benutzen
hud-hotbar-tablet = Tafel
hud-hotbar-no-tablet = Du hast keine Tafel.
hud-hotbar-escape = Flucht per Zauber
hud-hotbar-escape-to = Flucht nach { $place }
hud-hotbar-escape-about = Wirkt sogar im Kampf, für { $price }.
hud-hotbar-no-runes = Deine Runen reichen für keinen Zauber.

## HUD: bag

hud-bag-equipment = Ausrüstung
hud-bag-head = Kopf
hud-bag-neck = Hals
hud-bag-back = Rücken
hud-bag-companion = Begleiter
hud-bag-rest =
    { $touch ->
        [1] Tippe, um ihn ruhen zu lassen.
       *[other] Klicke, um ihn ruhen zu lassen.
    }
hud-bag-take-off =
    { $touch ->
        [1] Tippe zum Ablegen.
       *[other] Klicke zum Ablegen.
    }
hud-bag-use =
    { $touch ->
        [1] Tippe zum Verbrauchen.
       *[other] Klicke zum Verbrauchen.
    }
hud-bag-take-along =
    { $touch ->
        [1] Tippe zum Mitnehmen.
       *[other] Klicke zum Mitnehmen.
    }
hud-bag-wear =
    { $touch ->
        [1] Tippe zum Anlegen.
       *[other] Klicke zum Anlegen.
    }
hud-bag-worn = { $item }, angelegt
hud-bag-thousands = { $thousands }k

## HUD: look

hud-look = Dein Aussehen
hud-look-robe-green = Grüne Robe
hud-look-robe-gold = Goldene Robe
hud-look-robe-teal = Türkise Robe
hud-look-robe-violet = Violette Robe
hud-look-robe-white = Weiße Robe
hud-look-robe-red = Rote Robe
hud-look-robe-blue = Blaue Robe
hud-look-robe-black = Schwarze Robe
hud-look-skin-fair = Helle Haut
hud-look-skin-golden = Goldene Haut
hud-look-skin-tan = Gebräunte Haut
hud-look-skin-dark = Dunkle Haut
hud-look-hat = Hut: { $hat }
hud-look-hat-pointed = Spitz
hud-look-hat-hood = Kapuze
hud-look-hat-plumed = Feder
hud-look-hat-turban = Turban
hud-look-hat-bare = Ohne

## HUD: marks

hud-marks-heading = Marken: { $count } von { $most }
hud-marks-add = Marke setzen
hud-marks-add-tip =
    Benenne diese Stelle und kehre später per Rückruf zurück.
    Eine Marke mit gleichem Namen wird hierher verlegt.
hud-marks-default-name = Marke { $number }
hud-marks-recall = Rückruf zu { $name }
hud-marks-recall-tip =
    Rückruf zu { $name }
    Kostet { $price }.
hud-marks-forget = { $name } vergessen

## HUD: offers

hud-offer-more = und { $waiting } mehr
hud-offer-command-tip = Oder gib { $command } ein
hud-offer-accept = Ja
hud-offer-accept-label = Anfrage von { $name } annehmen
hud-offer-decline = Nein
hud-offer-decline-label = Anfrage von { $name } ablehnen
hud-offer-ignore = Ignorieren
hud-offer-ignore-label = { $name } ignorieren
hud-offer-withdraw = Zurückziehen
hud-offer-withdraw-label = Anfrage an { $name } zurückziehen
hud-offer-summon-terms = Das kostet dich { $price }.
hud-offer-lead-terms = Das kostet dich { $price }. Bleib nah am Portal.
hud-offer-party-terms = Mitglieder sehen, wo du bist, und teilen Siege.
hud-offer-gift-terms = Es kommt in deine Tasche.
hud-offer-visit-terms = Der Besuch kommt dorthin, wo du stehst.

## HUD: party and name plates

hud-party-member = Gruppenmitglied { $name }, { $place }
hud-party-member-health = Gruppenmitglied { $name }, { $health } von { $full } Leben, { $place }
hud-plate-progress = { $giver }  ·  { $done } von { $wanted }
hud-plate-monster = { $name }  ·  St. { $level }
hud-plate-world-down = sie läuft nicht oder antwortet nicht
hud-plate-world-draining = sie schließt gerade
hud-plate-world-incompatible = sie hat eine andere Version
hud-plate-world-full = sie ist voll
hud-plate-world-no-database = die Datenbank des Reichs ist nicht erreichbar
hud-plate-world-unreached = dein Spiel konnte sie nicht erreichen
hud-plate-world-refused = sie hat die Einreise verweigert

## HUD: skills and quests

hud-skills-highest = Die höchste Stufe
hud-skills-to-next = { $experience } Erfahrung bis zur nächsten Stufe
hud-skills-quests = Quests
hud-skills-quest-done = Abgeschlossen.
hud-skills-quest-started = Für { $giver }: { $tallies }.

## HUD: spellbook

hud-spellbook-cast-as = Wirken als
hud-spellbook-teleport = Teleport
hud-spellbook-teleport-label = Als Teleport wirken
hud-spellbook-teleport-tip = Ein Zauber bringt dich hin.
hud-spellbook-gate = Tor
hud-spellbook-gate-label = Als Tor wirken
hud-spellbook-gate-tip = Für dreimal so viele Runen öffnet ein Zauber ein Tor, das alle nutzen können.
hud-spellbook-gate-to = Tor nach { $place }
hud-spellbook-lead = Führen
hud-spellbook-lead-label = Als Gruppenreise wirken
hud-spellbook-lead-tip = Ein längerer Zauber nimmt die Gruppenmitglieder in deiner Nähe mit, die zusagen.
hud-spellbook-lead-to = Nach { $place } führen
hud-spellbook-rune-cost = { $rune }: kostet { $needed }, du hast { $held }.
hud-spellbook-needs-hint = Braucht { $lacking }. { $hint }
hud-spellbook-level-needs = Stufe { $level }. Braucht { $first }
hud-spellbook-casts-left = { $level }. Runen für { $casts }

## HUD: warnings

hud-warning-flee = Wenig Leben: Flieh!
hud-warning-rest = Wenig Leben: Ruh dich aus
hud-warning-combat = Im Kampf
hud-warning-teleblock = Teleportsperre { $time }
hud-warning-zone = { $zone }: kein Teleport hinaus

## Maps

map-minimap = Minikarte
map-north = N
map-wilds = Die Wildnis
map-home-orb-tip = Heimteleport
map-on-minimap = { $name } auf der Minikarte
map-on-map = { $name } auf der Karte
map-heading = Weltkarte
map-prompt =
    { $touch ->
        [1] Tippe auf einen Ort für die Wege dorthin.
       *[other] Klicke auf einen Ort für die Wege dorthin.
    }
map-you = Du
map-your-home = Dein Heim
map-zone = { $zone }: kein Teleport hinaus
map-ways-to = Wege nach { $place }
map-way-needs = Braucht: { $lacking }
map-back = Zurück
map-zoom-in = Näher
map-zoom-out = Weiter weg
map-zoom-tip =
    { $touch ->
        [1] Oder zoome mit zwei Fingern und ziehe die Karte.
       *[other] Oder drehe das Mausrad und ziehe die Karte.
    }
map-legend-party = Deine Gruppe
map-legend-next = Nächster Schritt
map-legend-quests = Quests
map-legend-home = Heim
map-legend-marks = Deine Marken
map-legend-gates = Tore
map-legend-zone = Kein Teleport hinaus

## Maps: worlds

map-worlds = Welten
map-worlds-prompt = Wähle eine, um dich an dieselbe Stelle in jener Welt zu teleportieren.
map-worlds-cooldown = Du kannst die Welt in { $time } wieder wechseln.
map-world-label = Welt { $world }: { $state }
map-world-players = { $count } Spieler
map-world-down = Offline
map-world-closing = Schließt
map-world-here = { $people } · du bist hier
map-world-full = { $people } · voll

## Dismissals

dismissal-version = Dieser Server hat eine andere Version von Farstep: Er hat { $server }, du hast { $client }. Installiere die Version des Servers.
dismissal-version-page = Dieser Server hat eine andere Version von Farstep als diese Seite. Lade die Seite neu.
dismissal-outdated = Dieser Server hat eine neuere Version von Farstep ({ $server }). Aktualisiere dein Spiel, um beizutreten.
dismissal-full = Der Server ist voll. Versuche es später noch einmal.
dismissal-wrong-code = Dieser Code ist falsch, abgelaufen oder schon benutzt. Einen neuen bekommst du mit /link auf einem Gerät, das den Charakter hat, oder vom Betreiber.
dismissal-nothing-to-claim = Zu diesem Code gibt es keinen Charakter namens { $name }. Prüfe den Namen, oder lass den Code weg, um einen neuen Charakter zu erstellen.
dismissal-name-like-a-flag = Ein neuer Name darf nicht mit - beginnen. Wähle einen anderen.
dismissal-piled-accents = Dieser Name hat zu viele Akzente auf einem Buchstaben. Wähle einen anderen.
dismissal-name-like-another = Der Name { $name } ähnelt zu sehr dem eines anderen Spielers. Wähle einen anderen.
dismissal-kicked = Du wurdest vom Server geworfen.
dismissal-kicked-for = Du wurdest vom Server geworfen. Grund: { $reason }
dismissal-registration-closed = Dieser Server nimmt zurzeit keine neuen Charaktere auf und hat keinen namens { $name }. Prüfe den Namen, oder bitte den Betreiber um einen Code.
# $terms is a full stop, or a blank and then ban-for or ban-indefinite. ban-reason may follow.
dismissal-banned = Du bist auf diesem Server gesperrt{ $terms }
dismissal-address-banned = Deine Adresse ist auf diesem Server gesperrt{ $terms }
ban-for = (noch { $time }).
ban-indefinite = (bis auf Weiteres).
ban-reason = Grund: { $reason }
dismissal-not-allowed = Dieser Server ist nur für Spieler auf seiner Liste, und { $name } steht nicht darauf. Bitte den Betreiber, dich einzutragen.
dismissal-renamed = Der Betreiber benennt deinen Charakter in { $name } um. Verbinde dich neu, um weiterzuspielen.
dismissal-taken-over = Dein Charakter hat sich von woanders angemeldet.
dismissal-key-reset = Der Betreiber hat deinen Schlüssel zurückgesetzt. Melde dich mit --claim CODE neu an.
dismissal-key-reset-page = Der Betreiber hat deinen Schlüssel zurückgesetzt. Melde dich mit seinem Code neu an.
dismissal-unreadable-save = Der Server kann den Spielstand deines Charakters nicht lesen. Bitte sag dem Betreiber Bescheid.
dismissal-no-database = Die Datenbank des Reichs ist nicht erreichbar, daher kann sich niemand anmelden. Versuche es gleich noch einmal.
dismissal-draining = Diese Welt schließt, und keine andere hat Platz. Versuche es gleich noch einmal.
dismissal-closing = Diese Welt schließt.
dismissal-bad-ticket = Dieses Ticket ist gefälscht, zu alt oder schon benutzt.
dismissal-in-another-world = Dein Charakter ist jetzt in einer anderen Welt dieses Reichs.
dismissal-stopping = Der Server stoppt. Dein Charakter ist gespeichert.
dismissal-stopping-unsaved = Der Server stoppt und kann nicht speichern. Dein letzter Fortschritt geht vielleicht verloren.
dismissal-stopping-saves-kept = Der Server stoppt, während er nicht speichern kann. Dein letzter Fortschritt bleibt erhalten und wird beim nächsten Start gespeichert.
dismissal-stopping-saves-waiting = Der Server stoppt, während seine Datenbank fehlt. Dein letzter Fortschritt bleibt in dieser Welt erhalten und wird bei ihrem nächsten Start gespeichert. Meldest du dich vorher in einer anderen Welt an, geht es mit deinem letzten Spielstand weiter.
dismissal-rewound = Die Datenbank des Reichs wurde auf einen früheren Stand zurückgesetzt, daher stoppt diese Welt. Du spielst mit dem Stand der Datenbank weiter.
dismissal-needs-code = Der Name { $name } ist für jemanden reserviert, dem der Betreiber einen Code gegeben hat. Wenn du das bist, starte einmal mit --claim CODE.
dismissal-needs-code-page = Der Name { $name } ist für jemanden reserviert, dem der Betreiber einen Code gegeben hat. Wenn du das bist, melde dich mit dem Code an.
dismissal-too-many-characters = Von deiner Adresse kamen zu viele neue Charaktere. Versuche es in einer Stunde noch einmal.
dismissal-slow-login = Dein Client hat zu lange für die Anmeldung gebraucht.
dismissal-not-vouched-for = Keine Welt dieses Reichs bürgt für diesen Pass, daher zeigt er nichts.
dismissal-silent = Dein Client hat sich zu lange nicht gemeldet.
dismissal-flooding = Dein Client hat zu viele Nachrichten gesendet.
dismissal-oversized = Dein Client hat eine zu große Nachricht gesendet.
dismissal-nonsense = Dein Client hat eine unverständliche Nachricht gesendet.
dismissal-too-many-streams = Dein Client hat zu viele Streams geöffnet.
dismissal-not-reading = Dein Client kommt mit den Daten des Servers nicht mehr nach.
dismissal-foreign-page = Diese Seite gehört zu einer anderen Website und kann diesem Server daher nicht beitreten.

## What the other end of a connection did wrong. Each follows a subject, such as "The server".

breach-older-version = hat eine ältere Version von Farstep
breach-oversized = hat eine zu große Nachricht gesendet
breach-nonsense = hat etwas Unverständliches gesendet
breach-flooding = hat zu viel gesendet
breach-too-many-streams = hat zu viele Streams geöffnet
breach-not-reading = liest nicht, was ihm gesendet wird
breach-foreign-page = ist eine Seite einer anderen Website

## Causes, which end another message

cause-content-gone = der Server hat die Daten nicht mehr
cause-content-stalled = der Server sendet die Daten nicht mehr
cause-content-forged = eine Datei ist nicht die, die der Server angekündigt hat
cause-storage-full = der Speicher dieses Browsers für die Website ist voll
cause-storage-refused = dieser Browser lässt die Website nichts speichern

## Faults in what a player has typed

typed-bad-address = Eine Adresse ist HOST oder HOST:PORT, etwa 127.0.0.1:5750.
typed-host-not-found = Der Server { $address } ist nicht zu finden: { $cause }.
typed-host-without-address = er hat keine Adresse
typed-empty-line = In dieser Zeile steht nichts.
typed-long-line = Eine Zeile fasst { $most } Zeichen, und diese hat { $length }.
typed-bad-mark-name = Der Name einer Marke hat 1 bis { $most } sichtbare Zeichen.
typed-name-taken = Der Name { $name } gehört jemandem mit einem anderen Schlüssel. Wähle einen anderen Namen. Ist es deiner, tritt mit einem Code bei: von /link auf einem Gerät, das den Charakter hat, oder vom reset-key des Betreibers.
typed-bad-name = Ein Name besteht aus 2 bis 20 Buchstaben, Ziffern, _ oder -.
typed-bad-code = Ein Code besteht aus vier Fünfergruppen aus Ziffern und den Buchstaben a bis f.

## Names and refusals that a server sends

server-no-such-gate = Dieses Tor gibt es nicht, oder es hat sich geschlossen.
server-gate-to = Tor nach { $name }
server-no-return = Du hast keine Reise gemacht, von der du zurückkehren könntest.
server-no-teleport-item = { $name } ist kein Teleportgegenstand.
server-no-such-item = Diesen Gegenstand gibt es nicht.
server-no-such-teleport = Diesen Teleport gibt es in dieser Welt nicht.
server-that-spot = dieser Stelle
server-no-mark = Du hast keine Marke namens { $name }.
server-no-other-worlds = Dieser Server hat keine anderen Welten.
server-no-party = Du bist in keiner Gruppe.
server-wilds = Wildnis
server-north-of = Nördlich von { $name }
server-east-of = Östlich von { $name }
server-south-of = Südlich von { $name }
server-west-of = Westlich von { $name }

## Advice

advice-prey = { $monster } (Stufe { $level })
advice-tally = { $name }: { $done } von { $wanted }
advice-wear-heading = Rüste dich für die Reise
advice-wear = Lege im Inventar an: { $item }.
advice-meet = { $giver } möchte dich sprechen.
advice-gather = { $tally }. Beute von: { $prey }. Beginne mit einem Feuerball.
advice-defeat = Besiege: { $prey }.
advice-defeat-or-reset = Besiege: { $prey }. Fiel der Gegner ohne dich, lass die Instanz zurücksetzen.
advice-defeat-many = { $tally } besiegt.
advice-reach = Dein Ziel: { $place }.
advice-hand-in = { $giver } erwartet dich zurück.
advice-train-heading = Nächster Zauber ab Magie { $level }
advice-train = Du hast { $level }. Übe an: { $prey }.
advice-by-home = Reise erst heim, das spart Weg.
advice-by-station = Reise per { $station } nach { $place }.
advice-by-gate = Der Weg führt durch: { $gate }.

## Copies

copy-news-not-yours = Diese Instanz von { $space } gehört dir nicht mehr. In { $time } wirst du hinausgebracht.
copy-news-taken-out = Die Instanz { $space } gehörte dir nicht mehr, daher wurdest du hinausgebracht.
copy-news-ended = Die Instanz { $space } wurde beendet oder zurückgesetzt, während du fort warst. Du stehst davor.
copy-news-out-of-reach = Die Instanz { $space } liegt in einer Welt, die dich gerade nicht aufnehmen kann, daher wurdest du hinausgebracht.
copy-news-reset = Die Instanz { $space } wurde zurückgesetzt. Beim nächsten Betreten beginnt sie von vorn.
copy-error-no-such-space = Es gibt keinen Bereich namens { $space }.
copy-error-shared = { $space } ist für alle da und lässt sich nicht zurücksetzen.
copy-error-untouched = Die Instanz { $space } ist unberührt, es gibt also nichts zurückzusetzen.
copy-error-occupied = Die Instanz { $space } lässt sich nicht zurücksetzen, solange jemand darin ist.

## Gifts

gift-error-nothing = Übergib mindestens ein Stück.
gift-error-not-held = Du hast { $gift } nicht.
gift-error-no-longer-held = { $name } hat { $gift } nicht mehr.
gift-error-too-far = { $name } ist zu weit weg. Ihr dürft höchstens { $metres } m voneinander entfernt stehen.
gift-error-busy = Einer von euch ist beschäftigt. Versuche es gleich noch einmal.
gift-error-no-room = Du hast keinen Platz für { $gift }.
gift-error-saving-fails = Solange das Speichern fehlschlägt, lässt sich nichts übergeben. Versuche es später noch einmal.
gift-error-undone = Das Geschenk ({ $gift }) konnte nicht gespeichert werden und bleibt daher beim Geber.

## Linking a device

linking-code = Dein Code ist { $code }. Er gilt einmal, innerhalb von { $left }. Tritt diesem Server auf dem anderen Gerät mit dem Namen dieses Charakters und dem Code bei. Gib ihn niemandem sonst.
linking-most-devices = Ein Charakter hat höchstens { $most } Geräte, daher wird das am längsten nicht angemeldete getrennt.
linking-own-server = Dieses Spiel läuft auf deinem eigenen Gerät und würde enden, wenn ein anderes deinen Charakter übernähme. Verknüpfen geht nur auf einem Server, dem du beigetreten bist.
linking-keys-reset = Die Schlüssel dieses Charakters wurden zurückgesetzt. Übernimm ihn erst mit dem Code des Betreibers.
linking-too-many = Du hast zu viele Codes angefordert. Versuche es in { $time } noch einmal.
linking-not-saved = Der Server kann gerade nicht speichern und gibt daher keinen Code aus. Versuche es gleich noch einmal.
linking-no-randomness = Der Server kann keinen Zufallscode erzeugen. Bitte sag dem Betreiber Bescheid.

## Party news

party-member-offline = Offline
party-error-not-leader = Das kann nur, wer die Gruppe anführt.
party-error-not-a-member = { $name } ist nicht in deiner Gruppe.
party-error-already-a-member = { $name } ist schon in deiner Gruppe.
party-error-in-another = { $name } ist in einer anderen Gruppe.
party-error-still-in-one = Du bist schon in einer Gruppe. Verlasse sie zuerst.
party-error-full = Die Gruppe ist voll: Sie hat { $most } Plätze.
party-error-stale = Diese Einladung ist veraltet: { $name } ist nicht mehr in der Gruppe, für die sie galt.
party-error-unsaved = Solange das Speichern fehlschlägt, lassen sich Gruppen nicht ändern. Versuche es später noch einmal.
party-news-you-joined = Du bist in einer Gruppe mit { $names }.
party-news-names = { $others } und { $last }
party-news-joined = { $name } ist der Gruppe beigetreten.
party-news-you-left = Du bist nicht mehr in der Gruppe.
party-news-left = { $name } ist nicht mehr in der Gruppe.
party-news-disbanded = Die Gruppe hat sich aufgelöst.
party-news-you-lead = Du führst jetzt die Gruppe an.
party-news-leads = { $name } führt jetzt die Gruppe an.
party-news-trip-off = Die Reise von { $name } fällt aus, und niemand hat bezahlt.
party-news-stays-behind = { $name } bleibt zurück: { $excuse }.
party-excuse-unanswered = keine Antwort
party-excuse-declined = hat Nein gesagt
party-excuse-gone = vor dem Ende des Zaubers gegangen
party-excuse-dead = tot
party-excuse-busy = in einem anderen Teleport
party-excuse-in-combat = im Kampf
party-excuse-teleblocked = Teleports blockiert
party-excuse-held = sitzt fest ({ $zone })
party-excuse-too-far = zu weit vom Portal entfernt
party-excuse-needs = braucht { $needs }
party-excuse-short = braucht noch { $needs }
party-excuse-already-there = schon dort ({ $place })
party-excuse-no-entry = kein Zutritt ({ $place })
party-excuse-no-copy = findet keinen Platz ({ $place })
party-excuse-world-full = die Welt { $world } ist voll
party-excuse-world-unavailable = die Welt { $world } ist nicht erreichbar
party-excuse-left = nicht mehr in der Gruppe
party-excuse-other =
    { $reason ->
        [not_a_traveller] kann nicht teleportieren
        [busy] beschäftigt
        [moved] in Bewegung
        [cooldown] Abklingzeit läuft
        [hook_failed] Prüfung fehlgeschlagen
        [not_finite] ungültiges Ziel
        [unknown] unbekanntes Ziel
        [out_of_range] außer Reichweite
        [already_there] schon dort
        [no_room] kein Platz
        [declined] abgelehnt
       *[other] anderer Grund
    }

## A crossing to another world that has failed

setback-rebuffed = Du konntest nicht in die Welt { $world } wechseln. Sie meldet: „{ $words }“
setback-hindered = Du konntest nicht in die Welt { $world } wechseln: { $why }.
setback-moved = Du kommst stattdessen in dieser an.
setback-stayed = Du bleibst, wo du warst.
setback-down = Sie läuft nicht oder antwortet nicht
setback-draining = Sie schließt
setback-incompatible = Sie hat eine andere Version
setback-full = Sie ist voll
setback-no-database = Die Datenbank des Reichs ist nicht erreichbar
setback-unreached = Dein Spiel konnte sie nicht erreichen
setback-refused = Sie hat dich abgewiesen

## Notices

notice-received = Du erhältst { $count } × { $item }.
notice-level-reached = Deine Stufe in { $skill } ist jetzt { $level }.
notice-unknown-quest = ein Auftrag
notice-quest-started = Quest begonnen: { $quest }.
notice-quest-done = Quest abgeschlossen: { $quest }.
notice-quest-requires = Für diese Quest brauchst du: { $needs }.
notice-banished = { $monster } verbannt dich. Am schnellsten kommst du zurück, wenn ein Freund dich ruft.
notice-unknown-hearth = hier
notice-bound = Dein Heim ist jetzt { $hearth }.
notice-old-hearth = Dein altes Herdfeuer
notice-unbound = { $hearth } ist nicht mehr dein Heim.
notice-no-hearth = Es ist kein Herdfeuer in Reichweite.
notice-too-busy-to-bind = Im Kampf oder beim Teleportieren kannst du dein Heim nicht festlegen.
notice-bind-requires = Für ein Heim an diesem Ort brauchst du: { $needs }.
notice-hearth-gone = Dein Herdfeuer ({ $place }) gibt es nicht mehr.
notice-home-locked = Für die Heimreise ({ $town }) brauchst du: { $needs }.
notice-common-home = an den Ort, der allen offensteht
notice-home-lost = { $lost } Die Heimreise führt stattdessen hierhin: { $fallback }.
notice-cannot-equip = Das hast du nicht zum Anlegen: { $item }.
notice-swapped = Du trägst jetzt { $new }. { $old } liegt in deiner Tasche.
notice-too-far-to-talk = { $giver } ist für ein Gespräch zu weit weg.
notice-repaid = Du erhältst { $items } zurück.
notice-gate-repaid = Der Server hat dein Tor geschlossen, bevor es jemand benutzt hat. Du erhältst { $items } zurück.
notice-teleblocked = Ein Zauber blockiert deine Teleports für { $time }.
notice-died = Du bist gestorben.
notice-displaced = Wo du standest, hat sich die Welt verändert, daher wurdest du heimgeschickt.
notice-point-gone = Diesen Ort gibt es nicht mehr, daher reist du heim.
notice-discovered = Entdeckt: { $place }.
notice-marked = Du markierst diese Stelle als { $name }.
notice-mark-moved = Du versetzt die Marke { $name } von ihrer alten Stelle ({ $from }) hierher.
notice-unmarked = Du vergisst die Marke { $name }.
notice-marks-full =
    { $most ->
        [one] Du kannst 1 Marke haben. Vergiss sie zuerst, oder benutze ihren Namen noch einmal.
       *[other] Du kannst { $most } Marken haben. Vergiss zuerst eine, oder benutze ihren Namen noch einmal.
    }
notice-marks-over =
    { $most ->
        [one] Du kannst 1 Marke haben und hast { $held }. Vergiss zuerst { $forget }, oder benutze einen Namen noch einmal.
       *[other] Du kannst { $most } Marken haben und hast { $held }. Vergiss zuerst { $forget }, oder benutze einen Namen noch einmal.
    }
notice-too-busy-to-mark = Im Kampf oder beim Teleportieren kannst du keine Marke setzen.
notice-no-marks-in = Hier ({ $zone }) kannst du keine Marke setzen.
notice-not-online = { $name } ist nicht online.
notice-no-such-player = Es gibt keinen Spieler namens { $name }.
notice-not-yourself = Das bist du. Nenne einen anderen Spieler.
notice-asked-already = Du hast { $name } schon gefragt.
notice-too-many-offers = Du hast zu viele Angebote gemacht. Versuche es in { $time } noch einmal.
notice-no-offers-with-the-dead = Solange einer von euch tot ist, sind keine Angebote möglich.
notice-offer-accepted = Du hast das Angebot von { $name } schon angenommen.
notice-offer-declined = Du hast das Angebot von { $name } abgelehnt.
notice-offer-expired = Das Angebot von { $name } ist abgelaufen.
notice-offer-left = Das Angebot von { $name } endete, als einer von euch ging.
notice-offer-dead = Das Angebot von { $name } endete, als einer von euch starb.
notice-offer-withdrawn = { $name } hat das Angebot zurückgezogen.
notice-offer-lapsed = { $name } ist weitergezogen, daher ist der Ruf verfallen.
notice-offer-superseded = { $name } hat dein Angebot angenommen und das eigene damit beendet.
notice-no-offer-from = Du hast kein Angebot von { $name }.
notice-no-offer-to = Du hast kein offenes Angebot an { $name }.
notice-no-offers-to-the-ignored = Du ignorierst { $name }. Hebe das auf, bevor du ein Angebot machst.
notice-offers-refused = { $name } hat Angebote ausgeschaltet.
notice-offers-on = Angebote sind an: Spieler dürfen fragen, ob sie dich besuchen oder rufen können.
notice-offers-off = Angebote sind aus: Niemand außerhalb deiner Gruppe kann dir eines machen.
notice-offer-held = { $name } kann dich gerade nicht treffen. Das Angebot bleibt offen.
notice-on-a-visit = Du bist selbst auf dem Weg zu einem Spieler. Das Angebot bleibt offen.
notice-visit-called-off = { $name } kommt nun doch nicht.
notice-too-many-lookups = Du hast zu viele Spieler genannt, die nicht in dieser Welt sind. Versuche es in { $time } noch einmal.
notice-too-many-lines = Du schreibst zu schnell. Versuche es in { $time } noch einmal.
notice-muted = Du bist stummgeschaltet.
notice-muted-for = Du bist für { $time } stummgeschaltet.
notice-with-reason = { $sentence } Grund: { $reason }
notice-unmuted = Du bist nicht mehr stummgeschaltet.
notice-ignoring = Du ignorierst { $name }.
notice-not-ignoring = Du ignorierst { $name } nicht.
notice-ignoring-too-many = Du kannst { $most } Spieler ignorieren. Hebe es zuerst für einen auf.
notice-between-worlds = Die Datenbank des Reichs ist nicht erreichbar. Dein Charakter ist sicher und kommt an, sobald sie wieder da ist.
notice-evacuated = Diese Welt schließt, daher wirst du in die Welt { $world } gebracht.
notice-realm-out-of-reach = Die anderen Welten sind gerade nicht erreichbar.
notice-saving-fails = Dein Charakter kann nicht gespeichert werden: Der Speicher ist voll oder gestört. Bis das behoben ist, bleibt dein Fortschritt im Arbeitsspeicher.
notice-saving-works = Das Speichern geht wieder, und nichts ging verloren.
notice-gift-given = Du gibst { $to } { $gift }.
notice-gift-received = { $from } gibt dir { $gift }.

## Moderation

role-changed =
    { $role ->
        [admin] Du bist jetzt Admin. /op help zeigt deine Befehle.
        [moderator] Du bist jetzt Moderator. /op help zeigt deine Befehle.
       *[none] Du hast keine Rolle mehr.
    }
report-filed = Deine Meldung über { $name } hat die Moderatoren erreicht.
report-too-many = Du hast schon { $count } offene Meldungen. Ein Moderator kümmert sich darum.
report-not-saved = Deine Meldung konnte nicht gespeichert werden. Versuche es später noch einmal.
report-made = [Meldung] { $from } über { $about }: { $text }
reports-waiting =
    { $count ->
        [one] Eine Meldung wartet. Lies sie mit /reports.
       *[other] { $count } Meldungen warten. Lies sie mit /reports.
    }
rolled-back = Der Betreiber hat deinen Charakter auf einen früheren Stand zurückgesetzt.
stop-in = Der Server stoppt in { $time }. Dein Charakter wird gespeichert.
drain-in = Diese Welt schließt in { $time }. Du wirst in eine andere gebracht.
stop-called-off = Der Server schließt nun doch nicht.
bulletin-close = Schließen
watch-faults = Die gespeicherten Dateien haben Fehler. Das Spiel läuft weiter wie bisher.
watch-warnings = Die gespeicherten Dateien gelten, mit Warnungen.
watch-reloaded = Die gespeicherten Dateien gelten.

## A player's menu

player-menu-withdraw-offer = Zurückziehen
player-menu-visit = Besuchen
player-menu-visit-tip = Bitte darum, zu { $player } zu reisen. Du zahlst { $price }.
player-menu-summon = Rufen
player-menu-summon-tip = Bitte { $player }, zu dir zu kommen. { $player } zahlt { $price }.
player-menu-whisper = Flüstern
player-menu-hand-over = Übergeben
player-menu-make-leader = Leitung geben
player-menu-dismiss = Entlassen
player-menu-party-chat = Gruppenchat
player-menu-leave-party = Austreten
player-menu-invite = Einladen
player-menu-invite-tip = Lade { $player } in deine Gruppe ein.
player-menu-ignore = Ignorieren
player-menu-unignore = Wieder hören
player-menu-report = Melden
player-menu-moderate = Moderation
player-menu-status = Status
player-menu-history = Verlauf
player-menu-tell = Ansprechen
player-menu-mute = Stummschalten
player-menu-kick = Hinauswerfen
player-menu-ban = Sperren
player-menu-close = Schließen

## Commands in chat

slash-help = Tippe, um mit Spielern in der Nähe zu sprechen, oder beginne mit / für einen Befehl. Tab ergänzt Befehle und Namen, und /help BEFEHL erklärt einen.
slash-ignored = Das geht gerade nicht.
slash-error = Fehler: { $cause }
slash-misspelt = den Befehl { $name } gibt es nicht; meinst du { $near }?
slash-unknown = den Befehl { $name } gibt es nicht; versuche help
slash-arguments = so geht der Befehl nicht; Aufruf: { $usage }
slash-open-quote = ein Anführungszeichen ist nicht geschlossen
slash-unreadable = diese Zeile ist nicht lesbar
console-not-in-world = du bist nicht in der Welt
console-no-monster = kein Monster ist in Sicht
console-no-whisper = niemand hat dir zugeflüstert
console-no-quest = diese Quest gibt es nicht
console-no-item = den Gegenstand { $item } gibt es nicht
console-not-wearable = { $item } kann man nicht tragen
console-long-command = ein Befehl darf höchstens { $most } Bytes haben
console-no-reply = der Server hat nicht geantwortet
console-who = { $count } online: { $names }

## Content: destinations

destinations-anywhere = Irgendwohin
destinations-aurora_ridge = Polarlichtgrat
destinations-cell = Zelle
destinations-cinder_stone = Aschestein
    .hint = Unter einer schwarzen Felsnadel, südwestlich von Glutfall.
destinations-cistern = Zisterne
destinations-cistern_far_end = Ende der Zisterne
destinations-echoes = Halle der Echos
destinations-echoes_west = Westen der Halle der Echos
destinations-elderwood = Altenwald
destinations-emberfall = Glutfall
destinations-frostpeak = Frostgipfel
destinations-gull_stone = Möwenstein
    .hint = Beim alten Leuchtturm, landeinwärts westlich von Flutwacht.
destinations-haven_gate = Tor von Freistatt
destinations-haven_grove = Freistatt
destinations-haven_obelisk = Obelisk von Freistatt
destinations-haven_stone = Stein von Freistatt
destinations-hollow_gate = Hohlgrundtor
destinations-inn = Gasthaus zum Wanderer
destinations-inn_porch = Veranda des Gasthauses
destinations-lark_stone = Lerchenstein
    .hint = Unter einem einsamen Turm, nordöstlich von Freistatt.
destinations-last_lamp = Die letzte Lampe
destinations-moss_stone = Moosstein
    .hint = Unter dem höchsten Baum, nordöstlich von Altenwald.
destinations-ossuary = Beinhaus
destinations-pyramid_steps = Tür der Pyramide
destinations-reliquary = Reliquienkammer
destinations-reliquary_far_end = Ende der Reliquienkammer
destinations-rime_stone = Raureifstein
    .hint = Bei einem Felsen aus Eis, südöstlich von Frostgipfel.
destinations-skyreach = Himmelshöh
destinations-span = Kluft
destinations-span_far_end = Ende der Kluft
destinations-span_island = Insel der Kluft
destinations-span_shore = Ufer der Kluft
destinations-sun_altar = Sonnenaltar
destinations-sun_tomb = Sonnengrab
destinations-sunscar = Sonnennarbe
destinations-tidewatch = Flutwacht
destinations-undercroft = Tiefengruft
destinations-undercroft_stair = Treppe der Tiefengruft
destinations-vault = Gewölbe

## Content: gates

gates-aurora_gate = Tor nach Freistatt
gates-cell_gate = Tor zum Gewölbe
gates-cistern_far_gate = Tor zur Reliquienkammer
gates-cistern_gate = Tor zum Beinhaus
gates-echoes_east_gate = Osttor der Echos
gates-echoes_north_gate = Nordtor der Echos
gates-echoes_south_gate = Tor zur Reliquienkammer
gates-echoes_west_gate = Westtor der Echos
gates-haven_gate = Tor zum Polarlichtgrat
gates-inn_door = Tür des Gasthauses zum Wanderer
gates-inn_exit = Tür nach Freistatt
gates-ossuary_gate = Tor zur Zisterne
gates-pyramid_door = Tür des Sonnengrabs
gates-reliquary_far_gate = Tor zur Halle der Echos
gates-reliquary_gate = Tor zur Zisterne
gates-sky_gate = Tor nach Himmelshöh
gates-span_far_gate = Tor zum Gewölbe
gates-span_gate = Tor zur Halle der Echos
gates-span_island_gate = Tor zum Ufer
gates-span_shore_gate = Tor über das Wasser
gates-sun_tomb_exit = Tür nach Sonnennarbe
gates-undercroft_exit = Tor zum Hohlgrundtor
gates-undercroft_gate = Tor zur Tiefengruft
gates-vault_gate = Tor zur Kluft

## Content: hearths

hearths-central_haven = Freistatt
hearths-elderwood = Altenwald
hearths-emberfall = Glutfall
hearths-frostpeak = Frostgipfel
hearths-inn = Gasthaus zum Wanderer
hearths-sunscar = Sonnennarbe
hearths-tidewatch = Flutwacht

## Content: items

items-air_rune = Luftrune
    .description = Trägt den Zaubernden.
    .hint = Monster lassen Runen fallen.
items-dawn_amulet = Morgenamulett
    .description = Solange du es trägst, dauern Heim und Rückruf nur halb so lang.
    .hint = Entzünde die letzte Lampe auf Himmelshöh.
items-earth_rune = Erdrune
    .description = Schwerer, als sie aussieht.
    .hint = Monster lassen Runen fallen.
items-fire_rune = Feuerrune
    .description = Warm, selbst im Schnee.
    .hint = Monster lassen Runen fallen.
items-fur_cloak = Pelzumhang
    .description = Angelegt ist er warm genug für Frostgipfel.
    .hint = Der Kürschner in Altenwald näht einen Pelzumhang aus Wolfsfellen.
items-haven_tablet = Freistatt-Tafel
    .description = Zerbrich sie, um nach Freistatt zu reisen, sogar aus einem Kampf.
    .hint = Monster lassen ab und zu eine fallen.
items-law_rune = Gesetzesrune
    .description = Hält die beiden Enden eines Teleports zusammen.
    .hint = Monster lassen Runen fallen.
items-regents_crown = Krone der Regentin
    .description = Solange du sie trägst, ist dein Sprung doppelt so oft bereit.
    .hint = Die Hohle Regentin trägt sie.
items-sea_pearl = Meeresperle
    .description = Klein, schief und sehr begehrt.
    .hint = Krabben am Strand bei Flutwacht lassen sie fallen.
items-sky_key = Himmelsschlüssel
    .description = Er öffnet Himmelshöh, per Tor oder per Obelisk.
    .hint = Die Hohle Regentin hütet ihn, tief unten in der Tiefengruft.
items-sun_sigil = Sonnenzeichen
    .description = Der Obelisk von Sonnennarbe gehorcht ihm.
    .hint = Der Hafenmeister in Flutwacht tauscht eines gegen Meeresperlen.
items-warden_seal = Wächtersiegel
    .description = Drei davon öffnen das Gewölbe der Regentin.
    .hint = Die Wächter der Reliquien, der Echos und der Kluft haben je eines.
items-water_rune = Wasserrune
    .description = Kühl und ein wenig feucht.
    .hint = Monster lassen Runen fallen.
items-wisp_ember = Irrlichtglut
    .description = Sie glüht ohne Hitze.
    .hint = Irrlichter auf den Wiesen um Freistatt lassen sie fallen.
items-wolf_pelt = Wolfsfell
    .description = Dicht und grau.
    .hint = Wölfe im Wald um Altenwald lassen es fallen.
items-wolf_pup = Wolfswelpe
    .description = Er folgt dir überallhin und hält sich aus Kämpfen heraus.

## Content: monsters

monsters-aurora_wisp = Polarirrlicht
monsters-cell_shade = Schatten
monsters-cinder_brute = Ascheunhold
monsters-cinder_imp = Aschekobold
monsters-crypt_warden = Gruftschatten
monsters-echo_warden = Wächter der Echos
monsters-hollow_regent = Die Hohle Regentin
monsters-hollow_wraith = Hohlgrundgeist
monsters-meadow_wisp = Wiesenirrlicht
monsters-relic_warden = Wächter der Reliquien
monsters-shore_crab = Strandkrabbe
monsters-span_warden = Wächter der Kluft
monsters-sun_sentinel = Sonnenwache
monsters-timber_wolf = Waldwolf
monsters-wild_boar = Wildschwein

## Content: networks

networks-obelisk = Obelisken
networks-spirit_tree = Geisterbäume
networks-waystone = Wegsteine

## Content: places

places-aurora_ridge = Polarlichtgrat
places-cell = Zelle
places-central_haven = Freistatt
places-cinder_pit = Aschegrube
places-cinder_stone = Aschestein
places-cistern = Zisterne
places-dawn_shrine = Morgenschrein
places-echoes = Halle der Echos
places-elderwood = Altenwald
places-emberfall = Glutfall
places-frostpeak = Frostgipfel
places-gull_stone = Möwenstein
places-hollow_gate = Hohlgrundtor
places-lark_stone = Lerchenstein
places-moss_stone = Moosstein
places-reliquary = Reliquienkammer
places-rime_stone = Raureifstein
places-skyreach = Himmelshöh
places-span = Kluft
places-sunscar = Sonnennarbe
places-the_hollow = Hohlgrund
places-tidewatch = Flutwacht
places-undercroft = Tiefengruft
places-vault = Gewölbe

## Content: quests

quests-beacon_round = Die Leuchtfeuerrunde
    .hint = Sprich mit dem Feuerwart in Frostgipfel.
    .giver = Der Feuerwart
    .offer = Von meinem Leuchtfeuer aus sehe ich zwei Lichter, die niemand hütet: den Raureifstein unten am Hang und den Lerchenstein, weit weg bei Freistatt. Stell dich zu jedem, dann kennen sie dich fortan. Du musst nicht wieder heraufsteigen, um es mir zu sagen. Ich werde es sehen.
    .reminder = Achte auf eine Säule aus bernsteinfarbenem Licht. Jeder Wegstein in der Wildnis hat eine.
    .thanks = In der Ferne flammt das Leuchtfeuer von Frostgipfel zum Dank zweimal auf.
    .farewell = Drei weitere Steine stehen in der Wildnis. Die Liste jedes Wegsteins verrät, wo du suchen musst.
quests-cold_forges = Kalte Schmieden
    .hint = Sprich mit dem Schmiedemeister in Glutfall.
    .giver = Der Schmiedemeister
    .offer = Ein Kobold hat aus dem Berg getrunken, bis er so groß war wie meine Schmiede, und nun staut er den Strom. Er hockt in der Aschegrube, nordwestlich der Stadt. Er ist langsam und zeichnet den Boden, bevor er zuschlägt: Sei dann woanders.
    .reminder = Nach Nordwesten, an den Kobolden vorbei. Wenn der Ring weit ist, lauf geradewegs hinaus oder nutze den Sprung.
    .thanks = Die Lava fließt wieder, und mit ihr erwachen die Hämmer von Glutfall.
    .farewell = Hörst du das? In jeder Schmiede brennt das Feuer.
quests-furriers_order = Der Auftrag des Kürschners
    .hint = Sprich mit dem Kürschner in Altenwald.
    .giver = Der Kürschner
    .offer = Nach Frostgipfel, in dem Aufzug? Der Baum schickt dich nicht einmal hin. Bring mir drei Wolfsfelle aus dem Wald, und ich nähe dir einen Umhang.
    .reminder = Drei Felle. Geh von den Lampen weg, dann finden dich die Wölfe schon.
    .thanks = Hier. Im Gepäck nützt er nichts, also öffne dein Inventar und leg ihn an.
    .farewell = Halte ihn trocken, dann überlebt er dich.
quests-keepers_errand = Der Auftrag des Hüters
    .hint = Sprich mit dem Hüter neben dem Obelisken von Freistatt.
    .giver = Der Hüter
    .offer = Die Lampe am Hohlgrundtor ist erloschen, und ohne sie nimmt der Obelisk dort keine Reisenden an. Auf den Wiesen gleich vor der Stadt treiben Irrlichter. Bring mir drei Stück ihrer Glut, dann kann ich die Lampe von hier aus entzünden.
    .reminder = Drei Stück Glut. Folge irgendeiner Straße aus der Stadt und achte auf Lichter im Gras.
    .thanks = Da: Sie brennt. Der Obelisk bringt dich jetzt zum Tor. Geh nicht leichtfertig weiter, denn kein Teleport führt aus dem Hohlgrund hinaus.
    .farewell = Die Lampe brennt noch. Hüte dich vor den Geistern: Ihre Berührung blockiert Teleports für eine Minute.
quests-pearls_for_the_sun = Perlen für die Sonne
    .hint = Sprich mit dem Hafenmeister in Flutwacht.
    .giver = Der Hafenmeister
    .offer = Dieses Zeichen hing in einem Netz. Es soll den Obelisken von Sonnennarbe öffnen, aber Sand habe ich hier genug. Für drei Perlen von den Krabben am Strand gehört es dir.
    .reminder = Drei Perlen. Die Krabben sind nördlich des Leuchtturms und im Süden hinter der Brücke.
    .thanks = Ein guter Tausch. Bring es zum Obelisken in Freistatt, und nimm einen Hut mit.
    .farewell = Guten Wind, wie du auch reist.
quests-the_last_lamp = Die letzte Lampe
    .hint = Sprich mit dem Lampenwärter am Hohlgrundtor.
    .giver = Der Lampenwärter
    .offer = Eine Lampe ist noch dunkel, und sie steht über den Wolken. Die Regentin hat den Schlüssel dazu in die Tiefengruft gebracht, hinter drei Wächter. Wenn sie den Boden mit Weiß füllt, nutze den Sprung. Verbannt sie dich, kann ein Freund dich zurückrufen.
    .reminder = Drei Siegel öffnen ihr Gewölbe. Schau durch ein Tor, bevor du hindurchgehst: Manche führen nur zu dir selbst zurück.
    .thanks = Die letzte Lampe brennt, und jede Straße der Insel ist erleuchtet. Danke für deine Reise.
    .farewell = In klaren Nächten kann ich sie von hier aus sehen.
quests-under_the_pyramid = Unter der Pyramide
    .hint = Sprich mit dem Ausgräber in Sonnennarbe.
    .giver = Der Ausgräber
    .offer = Neun Jahre habe ich nach einem Eingang gegraben, und die Tür stand die ganze Zeit offen, für jeden mit einem Sonnenzeichen. Da drinnen geht etwas aus Stein um. Komm daran vorbei, überquere das Feuer und lies mir vor, was auf dem Altar steht.
    .reminder = Die Tür ist am Ende der Säulen. Schau hin, bevor du hindurchgehst.
    .thanks = Auf dem Altar steht: Die letzte Lampe steht über den Wolken, und ihr Schlüssel liegt unter dem Hohlgrund.
    .farewell = Über den Wolken und unter dem Hohlgrund. Ich bleibe lieber beim Graben.

## Content: skills

skills-magic = Magie
    .hint = Bekämpfe Monster und wirke Zauber, um Magie zu üben. Jede Stufe gibt dir mehr Leben.

## Content: spaces

spaces-inn = Gasthaus zum Wanderer
spaces-skyreach = Himmelshöh
spaces-sun_tomb = Sonnengrab
spaces-undercroft = Tiefengruft

## Content: spells

spells-elderwood = Altenwald-Teleport
spells-emberfall = Glutfall-Teleport
spells-frostpeak = Frostgipfel-Teleport
spells-hollow_gate = Hohlgrundtor-Teleport
spells-sunscar = Sonnennarbe-Teleport
spells-tidewatch = Flutwacht-Teleport

## Content: stations

stations-cinder_stone = Wegstein
    .examine = Seine Glut ist älter als die des Berges.
stations-elderwood_tree = Geisterbaum
    .examine = Jeder andere Geisterbaum wuchs aus einem Samen von diesem.
stations-emberfall_tree = Geisterbaum
    .examine = Er hätte längst verbrennen müssen und scheint es nicht bemerkt zu haben.
stations-frostpeak_tree = Geisterbaum
    .examine = Auf ihm bleibt kein Schnee liegen. Der Stamm fühlt sich warm an.
stations-gull_stone = Wegstein
    .examine = Einst steuerten Seeleute nach seinem Licht.
stations-haven_obelisk = Obelisk
    .examine = Die Stadt wurde neben ihm erbaut. Wer ihn erbaut hat, weiß niemand.
stations-haven_stone = Wegstein
    .examine = Fünf weitere stehen in der Wildnis. Jeder antwortet nur denen, die zu ihm gewandert sind.
stations-haven_tree = Geisterbaum
    .examine = Der älteste der Geisterbäume. Seine Wurzeln reichen unter die ganze Insel.
stations-hollow_obelisk = Obelisk
    .examine = Er summt, als wollte er sich Mut machen.
stations-lark_stone = Wegstein
    .examine = In seinem Spalt nisten Lerchen, der Wärme wegen.
stations-moss_stone = Wegstein
    .examine = Das Moos wächst überall, nur nicht auf den Gravuren.
stations-rime_stone = Wegstein
    .examine = In seinem Ring liegt kein Schnee.
stations-sky_obelisk = Obelisk
    .examine = Er ist der einzige Weg hinab.
stations-sunscar_obelisk = Obelisk
    .examine = Der Sand hat alles abgeschliffen außer den Runen.
stations-tidewatch_tree = Geisterbaum
    .examine = Salz hat seine Rinde versilbert, doch die Wurzeln kennen den Weg noch.

## Content: townsfolk

townsfolk-aurora_ridge =
    .says-1 = Kein Zauber erreicht diesen Grat. Das Tor hinter dir ist der einzige schnelle Weg hinab.
    .says-2 = Markiere diese Stelle in deinem Zauberbuch, dann kannst du jederzeit zu den Lichtern zurückkommen.
    .says-3 = Ein Tor nimmt jeden mit, der hineingeht, und verlangt nichts dafür.
townsfolk-central_haven =
    .says-1 = Zauber kosten Runen, aber der Geisterbaum auf dem Anger kostet nichts.
    .says-2 = Heim kommst du von überall umsonst. Steh beim Zaubern still und halte dich aus Kämpfen heraus.
    .says-3 = Ein Zauber wirkt sogar im Kampf. Heb dir Runen für einen auf, dann kommst du immer davon.
    .says-4 = Der Hüter beim Obelisken im Nordwesten sucht Hilfe.
    .says-5 = An jeder Straße vor der Stadt treiben Irrlichter. Mit denen fängst du am besten an.
    .says-6 = Wirke einen Zauber als Tor, dann können deine Freunde dir folgen.
    .says-7 = Nach einer Reise anders überlegt? Die Rückkehr bringt dich dorthin, wo sie begann.
    .says-8 = Das Herdfeuer jeder Stadt kann dein Heim sein. Stell dich dazu und frag.
    .says-9 = Beginne einen Kampf mit einem Feuerball. Er reicht weiter, als jede Bestie sehen kann.
    .says-10 = Wegsteine bringen dich nur dorthin, wo du schon warst. Geh einmal zu Fuß hin.
    .says-11 = Eine Tafel wirkt ohne Runen und ohne Können, aber nur einmal.
    .says-12 = Der Geisterbaum schickt dich nach Flutwacht und Altenwald, ohne Fragen zu stellen.
    .says-13 = Der Baum von Frostgipfel will dich warm angezogen sehen. Frag den Kürschner in Altenwald.
    .says-14 = Durch den Bogen dort siehst du den Polarlichtgrat. Geh hinein, und du bist da.
    .says-15 = Der Obelisk führt nach Sonnennarbe, wenn du ein Sonnenzeichen dabeihast. Der Hafenmeister hat eines.
    .says-16 = Klicke auf den Namen eines Freundes, dann kannst du um einen Besuch bitten.
townsfolk-elderwood =
    .says-1 = Die Wölfe kommen einer nach dem anderen. Ruh dich dazwischen aus.
    .says-2 = Drei Wolfsfelle, und der Kürschner näht dir einen Umhang für Frostgipfel.
    .says-3 = Nahe den Lampen jagt dich nichts.
    .says-4 = Einen großen Magier lassen die Wölfe in Ruhe.
    .says-5 = Triff einen Wolf mit einem Feuerball, bevor er dich sieht, dann kommt er halb besiegt an.
townsfolk-emberfall =
    .says-1 = Mit jeder Stufe Magie über 31 bist du schwerer zu töten.
    .says-2 = Sieh dir die Zahl am Namen einer Bestie an, bevor du dich mit ihr anlegst.
    .says-3 = Wird dein Leben knapp, zaubere dich fort. Heim kommst du im Kampf nicht.
    .says-4 = Je mehr du einem Gegner schadest, desto mehr Magie lehrt er dich.
    .says-5 = Mach unser Herdfeuer zu deinem Heim, dann ist die Reise hierher für immer umsonst.
townsfolk-frostpeak =
    .says-1 = Legst du den Umhang ab, schickt der Baum dich zwar noch hinunter, aber nicht wieder herauf.
    .says-2 = Deine Wunden heilen von selbst, sobald der Kampf vorbei ist.
    .says-3 = Steig die Treppe zum Leuchtfeuer hinauf. Es ist eine Marke in deinem Zauberbuch wert.
    .says-4 = Du kannst drei Marken haben und per Rückruf zu jeder reisen.
    .says-5 = Der Polarlichtgrat liegt südlich von hier, aber durch das Tor in Freistatt geht es schneller.
townsfolk-inn =
    .says-1 = Innen größer? Muss es auch sein. Hier trifft sich die ganze Insel.
    .says-2 = Mach dieses Herdfeuer zu deinem Heim, dann kommst du von überall ins Trockene.
    .says-3 = Suchst du Gesellschaft? Klicke auf einen Namen und lade in deine Gruppe ein.
    .says-4 = Unter dem Hohlgrundtor liegt eine Gruft. Jede Gruppe findet sie so vor, als wäre nie jemand dort gewesen.
    .says-5 = Jedes Buch hier ist eine Karte, und keine zwei stimmen überein.
    .says-6 = Ein Ruf erreicht dich durch jede Wand. Meine Schwester macht das zum Abendessen.
    .says-7 = Vorsicht mit den Krügen. Und mit der Tür: Sie sieht nur aus wie eine Tür.
    .says-8 = Die Freunde des Hüters dürfen in die Tiefengruft hinab. Nimm Runen mit, und einen Freund.
townsfolk-sunscar =
    .says-1 = Behalte dein Sonnenzeichen. Der Obelisk verlangt es jedes Mal.
    .says-2 = Der Obelisk führt auch zum Hohlgrundtor, wenn man dem Hüter geholfen hat.
    .says-3 = Kein Teleport führt aus dem Hohlgrund. Du gehst hinaus, oder du wirst getragen.
    .says-4 = Die Berührung eines Geistes blockiert jeden Teleport für eine Minute.
    .says-5 = Wenn du fällst, erwachst du am Morgenschrein mit allem, was du bei dir hattest.
townsfolk-tidewatch =
    .says-1 = Der Hafenmeister tauscht ein Sonnenzeichen gegen drei Perlen.
    .says-2 = Krabben leben nördlich des Leuchtturms und im Süden hinter der Brücke.
    .says-3 = Krabben lassen dich in Ruhe, bis du sie angreifst.
    .says-4 = Die Weltkarte zeigt, wohin deine Aufträge führen.
    .says-5 = Der Geisterbaum ist umsonst, egal wie oft du ihn benutzt.
    .says-6 = Über die Brücke und am Strand entlang: Dort sind die Perlen.
    .says-7 = Klicke auf einen Ort auf deiner kleinen Karte, und du gehst dorthin.
    .says-8 = Was eine Bestie fallen lässt, gehört dir, sobald du darübergehst.

## Content: zones

zones-the_hollow = Hohlgrund

## Content: tags

tags-warm_clothing = warme Kleidung
