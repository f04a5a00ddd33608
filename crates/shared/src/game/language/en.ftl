## Rules

rules-open-between = A date from { $from } to { $until } (UTC)
rules-open-from = A date from { $from } on (UTC)
rules-open-until = A date up to { $until } (UTC)
rules-spell-cast = It takes { $time } to cast.
rules-spell-cooldown = It can be cast again after { $time }.
rules-quest-defeat = To defeat – { $tally }
rules-gate-toll = Toll: { $toll }
rules-gate-closed = Closed. Needs: { $dates }
rules-zone-bars = No way out of { $zone } by: { $routes }
rules-route =
    { $route ->
        [gate] gate
        [home] home
        [item] item
        [lead] lead
        [recall] recall
        [return] return
        [spell] spell
        [station] station
       *[visit] visit
    }

### The game's own words, in English.

## The language

language-name = English
settings-language = Language
settings-language-about = The German is a language model's translation.
countdown = { $minutes }m { $seconds }s
countdown-minutes = { $minutes }m
countdown-seconds = { $seconds }s

## Requirements, and more that a server sends in English

requirement-skill = { $skill } level { $level }
requirement-quest = { $quest } completed
requirement-equipped = { $tag } equipped
requirement-discovered = { $place } discovered
server-find-it-on-foot = Find it on foot.
server-leads-elsewhere = That teleport would take you somewhere else.
server-crowded = Too many connections are waiting to log in. Try again shortly.
server-no-such-world = There is no world called { $name }.

## Teleports

teleport-home = Home
teleport-casting = Casting... { $percent }%
teleport-home-orb = Minimap home orb
teleport-cast-bar = { $route } teleport   { $seconds }.{ $tenths }s
teleport-cast-bar-to = Teleporting to { $place }   { $seconds }.{ $tenths }s
teleport-teleport = Teleport
teleport-examine = Examine
teleport-key =
    { $name ->
        [Enter] Enter
        [Esc] Esc
        [Tab] Tab
        [Space] Space
        [Backspace] Backspace
        [Delete] Delete
        [Insert] Insert
        [Home] Home
        [End] End
        [PageUp] PageUp
        [PageDown] PageDown
        [Up] Up
        [Down] Down
        [Left] Left
        [Right] Right
       *[other] { $name }
    }
teleport-choose = Choose a destination
teleport-close = Close
teleport-here = You are here
teleport-requirement-met = { $text }: met
teleport-requirement-unmet = { $text }: not met
teleport-fare = Fare: { $text }
teleport-undiscovered = Undiscovered
teleport-favourite = Favourite: { $name }
teleport-favourites-help = Click a star, or press F, to keep a place at the top.
teleport-touch-help = Tap a star to keep a place at the top.
teleport-gamepad-help = A chooses, Y keeps a place at the top, and B closes.
teleport-confirm = Teleport to { $name }?
teleport-yes = Yes
teleport-no = No
teleport-refusal-not-a-traveller = That is not a character that can teleport.
teleport-refusal-dead = You can't teleport while dead.
teleport-refusal-busy = You are already teleporting.
teleport-refusal-moved = You can't cast a teleport while moving.
teleport-refusal-gate-still-open = You have a gate open already.
teleport-refusal-cooldown = { $route } teleport is on cooldown. { $time } remaining.
teleport-refusal-in-combat = You can't teleport while in combat.
teleport-refusal-teleblocked = A spell is blocking your teleports. { $time } remaining.
teleport-refusal-restricted-zone = You can't teleport from { $name }.
teleport-refusal-forbidden = { $text }
teleport-refusal-hook-failed = The server could not check this teleport.
teleport-refusal-not-finite = That teleport leads nowhere.
teleport-refusal-no-such = { $text }
teleport-refusal-unknown = You know of no such teleport.
teleport-refusal-behind-gate = The { $name } can only be entered from its front.
teleport-refusal-out-of-range = You are too far from the { $name }.
teleport-refusal-requirements = To teleport there you need: { $list }.
teleport-refusal-cost = You are short of { $list }.
teleport-refusal-already-there = You are already at { $name }.
teleport-refusal-already-in-world = You are already in the world { $name }.
teleport-refusal-no-entry = You can't teleport into { $name }.
teleport-refusal-no-copy = { $name } has no room for you now. Try again later.
teleport-refusal-no-room = There is no room to stand there.
teleport-refusal-no-room-for-gate = There is no room for a gate ahead of you.
teleport-refusal-near-another-gate = There is no room for a gate so near the { $name }.
teleport-refusal-world-full = The world { $name } is full.
teleport-refusal-declined = You can't pay for this teleport.
teleport-refusal-other = { $text }
teleport-cancellation-dead = Death has ended your teleport.
teleport-cancellation-teleblocked = A spell has blocked your teleport.
teleport-cancellation-in-combat = Combat has interrupted your teleport.
teleport-cancellation-moved = Moving has interrupted your teleport.
teleport-cancellation-cancelled = Your teleport was cancelled.
teleport-interruption-leads-elsewhere = Your teleport would now lead somewhere else.
teleport-interruption-not-ready = The destination was not ready in time.
teleport-interruption-turned-back = The other world could not be reached.
teleport-interruption-other = { $text }
teleport-abandoned-timed-out = The server has not answered about your teleport.
teleport-abandoned-disconnected = The connection dropped during your teleport. A paid one still arrives.
teleport-route =
    { $route ->
        [blink] Blink
        [gate] Gate
        [home] Home
        [item] Item
        [lead] Lead
        [recall] Recall
        [respawn] Respawn
        [spell] Spell
        [station] Station
        [visit] Visit
        [world] World
        [return] Return
       *[other] { $title }
    }
teleport-refusal-world-unavailable =
    You can't travel to the world { $name }: { $obstacle ->
        [down] it is not running, or does not answer
        [draining] it is closing
        [incompatible] it runs another version
        [full] it is full
        [no-database] the realm's database is out of reach
        [unreached] your game could not get through to it
       *[other] it turned the traveller away
    }.

## What each command does

command-home = Teleport home
command-cast = Cast a teleport spell
command-travel = Teleport from a station in reach
command-back = Return to where the last trip began
command-mark = Name this spot, to recall to it
command-unmark = Forget a mark
command-recall = Teleport to a mark
command-use = Teleport by using up an item
command-gate = Cast a spell as a gate, for anyone to walk through
command-enter = Step through a gate in reach
command-worlds = List the worlds of the realm
command-world = Teleport to this spot in another world
command-visit = Ask to go to a player
command-summon = Ask a player to come to you
command-invite = Ask a player to join your party
command-leave = Leave your party
command-dismiss = As leader, put a member out of the party
command-promote = As leader, make another member the leader
command-party = Speak to your party, anywhere; also p
command-reset = As leader, end your copy of a space, so that it starts afresh
command-lead = Cast a spell for the party members near you
command-hand = Offer items to a player beside you
command-accept = Say Yes to a player's offer
command-decline = Say No to a player's offer
command-withdraw = Take back your offer to a player
command-offers = Let players make you offers, or stop them
command-say = Speak to those nearby
command-whisper = Speak to one player, anywhere; also w
command-reply = Whisper to whoever whispered to you last; also r
command-ignore = Silence a player's speech and offers
command-report = Tell the moderators about a player
command-unignore = Hear a player again
command-walk = Walk to a point
command-blink = Blink up to 10 m towards a point
command-dress = Choose your robe, your skin and your hat
command-stop = Stop walking, fighting and casting
command-attack = Attack the nearest monster
command-fireball = Throw a fireball at your target, or at the nearest monster
command-talk = Take on or hand in a quest whose giver is in reach
command-equip = Put on an item
command-unequip = Take off an item
command-bind = Make the hearth in reach home
command-link = Get a one-time code, to play this character from another device too
command-here = Show this spot as an `arrival` line for a destination file
command-help = List the commands, or explain one
command-who = List who is online
command-op = Give a command of the server's, if your role allows it
argument-spell = SPELL
argument-station = STATION
argument-destination = DESTINATION
argument-name = NAME
argument-item = ITEM
argument-gate = GATE
argument-world = WORLD
argument-player = PLAYER
argument-text = TEXT
argument-space = SPACE
argument-count = COUNT
argument-quest = QUEST
argument-command = COMMAND
argument-robe = ROBE
argument-skin = SKIN
argument-hat = HAT

## The web page. Each of these is one line, with no selector.

page-about = An island where no place is far.
page-name = Your name
page-play = Play
page-play-as = Play as { $name }
page-entering = Entering…
page-loading = Loading…
page-loading-share = Loading… { $percent }%
page-starting = Starting…
page-join = Join the players at { $host }.
page-alone = Play alone. Your game is kept in this browser.
page-have-code = I have a code
page-code = From /link on your other device, or from the operator
page-download = Download save
page-upload = Load a save
page-loaded = The save is loaded.
page-reload = Reload
page-cannot-draw-title = This browser cannot draw the game
page-cannot-draw = Farstep needs WebGPU or WebGL2. Turn on hardware acceleration, or try another browser.
page-no-server-file = The page's server.json could not be fetched ({ $status }).
page-no-game = The game could not be fetched ({ $status }). It may just have been updated.
page-cannot-start = Farstep could not start
page-left-title = Until next time
page-left = You have left the island. Close this tab, or reload to play on.
page-no-graphics-title = The picture was lost
page-no-graphics = The browser has taken the graphics device away. Reload to play on.
page-crash-title = Farstep has stopped
page-crash = Something went wrong. Reload to play on from your last save.
page-no-storage = This browser lets the site store nothing, so your game could not be saved.
page-other-tab = Your game is open in another tab. Play there, or close that tab and try again.
page-too-large = This file is too large to be a Farstep save.
page-replace = This takes the place of what this browser has for { $names }. Go on?
page-damaged = The save is loaded, but what it has for { $names } is damaged, and was left out.

## The title screen

title-motto = The whole island is one step away.
title-name = Your name
title-play = Play
title-host-caption = Let others join you, at this address
title-host-address = Address to host at
title-host = Host
title-join-caption = Join a server
title-join-address = Server to join
title-join = Join
title-code-caption = With a code, from another device or the operator
title-code = One-time code
title-create = Create a new character
title-characters = Your characters
title-new-character = New character
title-on-address = on { $address }
title-on-a-server = on a server
title-in-own-world = in your own world
title-unplayed-on-server = You have not played as { $name } on { $address }. Your other characters stay as they are.
title-unplayed-in-own-world = You have not played as { $name } in your own world. Your other characters stay as they are.
title-bad-host-address = To host, give an IP address and a port, such as 0.0.0.0:5750.
title-code-without-server = A code is for a server. Choose Join, or clear the code.

## Loading

loading-joining = Joining { $address }…
loading-waking = Waking the island…
loading-download = Fetching the world: { $received } of { $expected } MB
loading-searching = The connection to your world was lost. Looking for another…
loading-waiting = The world { $world } has your character, and does not answer. Waiting for it to let go…
loading-crowded = Many players are logging in at once. Waiting for your turn…

## Why a session has ended

failure-title = Disconnected
failure-reconnect = Reconnect
failure-unreachable = Cannot reach the server at { $address }. Check the address, and that its UDP port is open.
failure-unreachable-in-browser = Cannot reach the server at { $address }. Try again shortly.
failure-key-changed = The key of the server at { $address } has changed, so someone may be posing as it. If its operator confirms this fingerprint, start again with --trust { $fingerprint }
failure-not-trusted = The server at { $address } does not have the key given with --trust, so someone may be posing as it. Check the address and the fingerprint with its operator.
failure-busy = The server at { $address } has too many connections waiting to log in. Try again shortly.
failure-older-server = The server at { $address } runs an older version of Farstep. Ask its operator to update it.
# `$breach` is one of the messages `breach-…`.
failure-breach = The connection was closed, because the server { $breach }.
failure-content = Cannot fetch the server's world: { $why }
# It ends `failure-content`.
failure-content-unreadable = this version of Farstep cannot read it. Install the server's version.
failure-sent-in-circles = The realm's worlds keep sending you to one another. Try again shortly.
failure-no-page = You were sent to the world { $world }, which has no page for a browser. Tell the operator.
failure-lost = The connection to the server was lost.
failure-key-file-unusable = Cannot use { $path }: { $why }.
failure-key-file-damaged = Cannot use { $path }: it is damaged.

## Saves of solo play

solo-save-unreadable = This file is not a Farstep save, or is damaged: { $why }.
solo-save-unusable = Cannot use this save: { $why }.
solo-save-no-key = This file is damaged: it has no key for { $name }.

## The menu

menu-title = Menu
menu-resume = Resume
menu-controls = Controls
menu-settings = Settings
menu-link = Link another device
menu-title-screen = Title screen
menu-quit = Quit
menu-stop-hosting-question = Stop hosting?
menu-stop-hosting-warning =
    { $guests ->
        [one] If you leave, your guest is disconnected. Their character is saved.
       *[other] If you leave, your { $guests } guests are disconnected. Their characters are saved.
    }
menu-stay = Stay
menu-stop-hosting = Stop hosting

## The panels' tabs. A short name has to fit under an icon.

tab-menu = Menu
tab-spellbook = Spellbook
tab-spellbook-short = Spells
tab-inventory = Inventory
tab-inventory-short = Bag
tab-skills = Skills
tab-skills-short = Skills
tab-map = World map
tab-map-short = Map

## Settings

settings-off = Off
settings-on = On
settings-quality = Quality
settings-quality-about = Shadows, bloom and smooth edges
settings-resolution = Resolution
settings-resolution-about = Adaptive draws fewer pixels when frames are slow
settings-adaptive = Adaptive
settings-full = Full
settings-low = Low
settings-high = High
settings-full-screen = Full screen
settings-full-screen-about = With no border
settings-scale = UI scale
settings-scale-about = Text and panels
settings-small = Small
settings-normal = Normal
settings-large = Large
settings-reduced-motion = Reduced motion
settings-reduced-motion-about = No spinning, pulsing or sparks
settings-hints = Hints
settings-hints-about = The first steps of travel
settings-offers = Offers
settings-offers-about = Visits and summons from other players
settings-volume = Volume
settings-effects = Effects
settings-ambience = Ambience
settings-set-aside = Your preferences could not be read ({ $cause }), so the defaults are in use. The file is kept as { $path }.

## Controls

controls-invitation = Click a key to change it.
controls-asking = Press a key
controls-key = Key: { $name }
controls-reset = Reset keys
controls-swapped = Swapped keys with "{ $name }".
controls-unusable = That key cannot be used.
controls-fixed = Click to walk, attack, talk or use. Right-drag turns the camera, and the wheel zooms. Click a name to visit, summon or whisper. Enter opens the chat, and Esc stops a cast or closes things.
binding-forward = Walk forward
binding-back = Walk back
binding-left = Walk left
binding-right = Walk right
binding-turn-left = Look left
binding-turn-right = Look right
binding-tilt-up = Camera up
binding-tilt-down = Camera down
binding-fireball = Cast a fireball
binding-strike = Strike
binding-blink = Blink
binding-tablet = Use a tablet
binding-spell = Escape by spell
binding-home = Go home
binding-return = Undo a trip
binding-station = Use a station
binding-examine = Examine a station
binding-use = Talk, or make home
binding-spellbook = Open the spellbook
binding-inventory = Open the inventory
binding-skills = Open the skills
binding-map = Open the map
binding-full-screen = Fill the screen

## Gestures. Each stands before its effect, and the two read as one sentence.

gesture-tap = Tap
gesture-tap-effect = the ground or the minimap to walk, and anything else to attack, talk or use.
gesture-tap-name = Tap a name
gesture-tap-name-effect = to visit, summon or whisper.
gesture-drag = Drag
gesture-drag-effect = to turn the camera, scroll a list or move the map.
gesture-pinch = Pinch
gesture-pinch-effect = to zoom the camera or the map.
gesture-hold = Hold
gesture-hold-effect = a button to read what it does.
gesture-stop = Stop
gesture-stop-effect = beside the cast bar ends a cast, and so does walking.

## Linking another device

link-page-about = Play this character from a browser or another computer too. This device keeps working, and whichever logs in last has the character.
link-page-asking = Asking the server…
link-page-no-answer = The server has sent no code. Try again.
link-page-expired = That code has expired.
link-page-time-left = It works once, within { $time }.
link-page-copy = Copy
link-page-new-code = New code
link-page-copied = Copied the code.
link-page-not-copied = Cannot copy the code: { $why }
# It stands for `$server` in `link-page-steps`.
link-page-this-game = this game
link-page-steps =
    On the other device, join { $server } with the name { $name } and this code. The title screen and a server's page each have a field for it, and a terminal takes --claim CODE.

    Give it to nobody else: whoever uses it can play your character from then on.

## Who speaks

voice-whisper = { $name } whispers:
voice-whisper-to = To { $name }:
voice-announcement = [Server]
voice-moderator = [Moderator] { $name }:
voice-server-to-you = [Server, to you]
voice-party = [Party] { $name }:
voice-villager = Safe travels.

## Offers in the log

offered-gift = { $from } offers you { $gift }.
offered-party = { $from } invites you to a party.
offered-lead = { $from } is leading the party to { $place }.
offered-summon-to = { $from } asks you to come over: { $place }.
offered-summon = { $from } asks you to come over.
offered-visit = { $from } asks to visit you.
offering-gift = You offer { $to } { $gift }.
offering-party = You invite { $to } to your party.
offering-lead = You ask { $to } along.
offering-summon = You ask { $to } to come to you.
offering-visit = You ask to visit { $to }.
offer-closed-accepted =
    { $direction ->
        [incoming] You accept { $other }'s offer.
       *[outgoing] { $other } accepts.
    }
offer-closed-declined =
    { $direction ->
        [incoming] You decline { $other }'s offer.
       *[outgoing] { $other } declines.
    }
offer-closed-withdrawn =
    { $direction ->
        [incoming] { $other } withdraws their offer.
       *[outgoing] You withdraw your offer to { $other }.
    }
offer-closed-left =
    { $direction ->
        [incoming] { $other }'s offer has ended, since one of you left.
       *[outgoing] Your offer to { $other } has ended, since one of you left.
    }
offer-closed-dead =
    { $direction ->
        [incoming] { $other }'s offer has ended, since one of you died.
       *[outgoing] Your offer to { $other } has ended, since one of you died.
    }
offer-closed-same-party =
    { $direction ->
        [incoming] { $other }'s offer has ended, since you share a party.
       *[outgoing] Your offer to { $other } has ended, since you share a party.
    }
offer-closed-expired =
    { $direction ->
        [incoming] { $other }'s offer has expired.
       *[outgoing] Your offer to { $other } has expired.
    }
offer-closed-lapsed =
    { $direction ->
        [incoming] { $other }'s offer has lapsed, since they have moved on.
       *[outgoing] Your offer to { $other } has lapsed, since you have moved on.
    }
offer-closed-superseded =
    { $direction ->
        [incoming] { $other }'s offer has ended, since they accepted yours.
       *[outgoing] Your offer to { $other } has ended, since you accepted theirs.
    }

## Arrivals

arrival-in-world = You are in the world { $world }.
arrival-crossed = You cross to the world { $world }.
arrival-respawn = You wake at the { $place }.
arrival-at = You arrive at { $place }.
arrival-in-the-wilds = You arrive in the wilds.

## Ways to a place

way-on-foot = On foot
way-home = Home
way-return = Return
way-recall = Recall to { $mark }
way-free = Free
way-after-a-walk = { $cost }, after a walk of { $metres } m
way-not-found = You can't find a way there.

## HUD: common

hud-close = Close
hud-count-of = { $count } of { $most }
hud-distance = { $metres } m
hud-experience-gained = +{ $gain } xp
hud-magic-level = Magic { $level }
hud-needs = Needs { $lacking }

## HUD: banners

hud-banner-new-spell = New spell: { $spell }
hud-banner-quest-done = { $quest } is done
hud-banner-discovered = Discovered
hud-banner-banished = Banished
hud-banner-banished-advice = Run for the gate, or have a friend summon you.
hud-banner-died = You have fallen
hud-banner-died-advice = You keep all that you carried.

## HUD: casting, home and return

hud-cast-to-anywhere = who knows where
hud-cast-to-world = the world { $world }
hud-home-tip =
    Home teleport
    Free, but slow: walking or combat ends the cast.
hud-stop = Stop
hud-stop-label = Stop the cast
hud-return = Return
hud-return-tip =
    Return
    To where your last trip began, for { $price }.
hud-return-to = Return to { $place }
hud-return-in = Return in { $wait }
hud-return-nowhere = No trip to undo
hud-return-nowhere-short = No trip

## HUD: chat

hud-chat = Chat
hud-chat-line = Chat line
hud-chat-reply = Reply
hud-chat-reply-tip =
    Whisper to whoever whispered to you last.
    Or type /r
hud-chat-send = Send
hud-chat-help = Help
hud-chat-complete-key = Tab

## HUD: dialogue and prompts

hud-dialogue-report = It is done
hud-dialogue-hand-in = Hand over { $wanted }
hud-dialogue-not-yet = I have a task, but not for you yet. You need: { $needs }.
hud-dialogue-accept = I'll do it
hud-dialogue-leave = Goodbye
hud-prompt-talk = Talk to { $giver }
hud-prompt-bind = Make home
hud-prompt-reset = Reset { $name }
hud-prompt-reset-sure = Sure? Its fallen return

## HUD: gifts

hud-gift-title = Hand over to { $name }
hud-gift-choose = Choose { $label }
hud-gift-all = All
hud-gift-cancel = Cancel
hud-gift-offer = Offer
hud-gift-prompt =
    { $touch ->
        [1] Tap an item.
       *[other] Click an item.
    }
hud-gift-summary = { $gift }, of your { $held }

## HUD: hints

hud-hint-numbered = { $title }  ·  { $number } of { $count }
hud-hint-skip = Skip
hud-hint-skip-label = Skip the hints
hud-hint-walk-title = Walk
hud-hint-walk =
    { $touch ->
        [1] Tap the ground to walk there. Swipe to look around.
       *[other] Click the ground, or use { $keys }. Drag with the right button to look around.
    }
hud-hint-gate-title = Step through a gate
hud-hint-gate =
    { $touch ->
        [1] That is { $beyond } in the arch. Walk into it, or tap it.
       *[other] That is { $beyond } in the arch. Walk into it, or click it.
    }
hud-hint-look-title = Choose your look
hud-hint-look =
    { $touch ->
        [1] Tap the bag to pick your colours and your hat.
       *[other] Press { $key }, or click the bag, to pick your colours and your hat.
    }
hud-hint-look-open = Pick your colours and your hat, and then close the bag.
hud-hint-spell-title = Cast a spell
hud-hint-spell =
    { $touch ->
        [1] Tap the book to open your spellbook.
       *[other] Press { $key }, or click the book, to open your spellbook.
    }
hud-hint-spell-open =
    { $touch ->
        [1] Tap { $spell }. It spends a few runes, and works even in a fight.
       *[other] Click { $spell }. It spends a few runes, and works even in a fight.
    }
hud-hint-blink-title = Dodge
hud-hint-blink =
    { $touch ->
        [1] A ring on the ground shows where a blow will land. Walk out of it, or tap the bolt to blink ahead.
       *[other] A ring on the ground shows where a blow will land. Walk out of it, or press { $key } to blink towards the pointer.
    }
hud-hint-home-title = Go home
hud-hint-home =
    { $touch ->
        [1] Tap Home to save yourself a long walk. It is free, but slow.
       *[other] Press { $key }, or click Home, to save yourself a long walk. It is free, but slow.
    }
hud-hint-home-casting = Stand still until the portal takes you. Walking would end the cast.
hud-hint-station-title = Travel by station
hud-hint-station =
    { $touch ->
        [1] Tap Teleport to travel by the { $station }. Choose { $to }.
       *[other] Press { $key }, or click Teleport, to travel by the { $station }. Choose { $to }.
    }

## HUD: hosting

hud-hosting-started = You are hosting. { $reach }
hud-hosting-private = Only this machine can join, at { $address }.
hud-hosting-network = Friends on your network join at { $address }. For others, forward UDP port { $port } and give your public address.
hud-hosting-tip =
    { $touch ->
        [1]
            Tap to copy the address.
            { $reach }
       *[other]
            Click to copy the address.
            { $reach }
    }
hud-hosting-copied = Copied { $address }.
hud-hosting-copy-failed = Cannot copy the address: { $why }
hud-hosting-guests =
    { $count ->
        [0] no guests
        [one] { $count } guest
       *[other] { $count } guests
    }

## HUD: hotbar

hud-hotbar-no-target = There is nothing near to fight.
hud-hotbar-fireball = Fireball
hud-hotbar-fireball-about = { $least } to { $most } damage from { $reach } m, once in { $seconds } seconds. Open a fight with it.
hud-hotbar-strike = Strike
hud-hotbar-strike-about = { $least } to { $most } damage from { $reach } m, until the monster falls.
hud-hotbar-blink = Blink
hud-hotbar-blink-about = Up to { $range } m towards the pointer, or straight ahead. It is free, and works in a fight.
hud-hotbar-use = Use { $item }
hud-hotbar-tablet = Tablet
hud-hotbar-no-tablet = You have no tablet.
hud-hotbar-escape = Escape by spell
hud-hotbar-escape-to = Escape to { $place }
hud-hotbar-escape-about = It works even in a fight, for { $price }.
hud-hotbar-no-runes = You lack the runes for any spell.

## HUD: bag

hud-bag-equipment = Equipment
hud-bag-head = Head
hud-bag-neck = Neck
hud-bag-back = Back
hud-bag-companion = Companion
hud-bag-rest =
    { $touch ->
        [1] Tap to let it rest.
       *[other] Click to let it rest.
    }
hud-bag-take-off =
    { $touch ->
        [1] Tap to take it off.
       *[other] Click to take it off.
    }
hud-bag-use =
    { $touch ->
        [1] Tap to use it up.
       *[other] Click to use it up.
    }
hud-bag-take-along =
    { $touch ->
        [1] Tap to take it along.
       *[other] Click to take it along.
    }
hud-bag-wear =
    { $touch ->
        [1] Tap to wear it.
       *[other] Click to wear it.
    }
hud-bag-worn = { $item }, worn
hud-bag-thousands = { $thousands }k

## HUD: look

hud-look = Your look
hud-look-robe-green = Green robe
hud-look-robe-gold = Gold robe
hud-look-robe-teal = Teal robe
hud-look-robe-violet = Violet robe
hud-look-robe-white = White robe
hud-look-robe-red = Red robe
hud-look-robe-blue = Blue robe
hud-look-robe-black = Black robe
hud-look-skin-fair = Fair skin
hud-look-skin-golden = Golden skin
hud-look-skin-tan = Tan skin
hud-look-skin-dark = Dark skin
hud-look-hat = Hat: { $hat }
hud-look-hat-pointed = Pointed
hud-look-hat-hood = Hood
hud-look-hat-plumed = Plumed
hud-look-hat-turban = Turban
hud-look-hat-bare = Bare

## HUD: marks

hud-marks-heading = Marks: { $count } of { $most }
hud-marks-add = Mark this spot
hud-marks-add-tip =
    Name this spot, and recall to it later.
    A name that you have already is moved here.
hud-marks-default-name = Mark { $number }
hud-marks-recall = Recall to { $name }
hud-marks-recall-tip =
    Recall to { $name }
    Costs { $price }.
hud-marks-forget = Forget { $name }

## HUD: offers

hud-offer-more = and { $waiting } more
hud-offer-command-tip = Or type { $command }
hud-offer-accept = Accept
hud-offer-accept-label = Accept { $name }
hud-offer-decline = Decline
hud-offer-decline-label = Decline { $name }
hud-offer-ignore = Ignore
hud-offer-ignore-label = Ignore { $name }
hud-offer-withdraw = Withdraw
hud-offer-withdraw-label = Withdraw { $name }
hud-offer-summon-terms = It costs you { $price }.
hud-offer-lead-terms = It costs you { $price }. Stay near the portal.
hud-offer-party-terms = Members see where you are, and share kills.
hud-offer-gift-terms = It goes into your bag.
hud-offer-visit-terms = They come to where you stand.

## HUD: party and name plates

hud-party-member = Party member { $name }, { $place }
hud-party-member-health = Party member { $name }, { $health } of { $full } health, { $place }
hud-plate-progress = { $giver }  ·  { $done } of { $wanted }
hud-plate-monster = { $name }  ·  Lv { $level }
hud-plate-world-down = it is not running, or does not answer
hud-plate-world-draining = it is closing
hud-plate-world-incompatible = it runs another version
hud-plate-world-full = it is full
hud-plate-world-no-database = the realm's database is out of reach
hud-plate-world-unreached = your game could not get through to it
hud-plate-world-refused = it turned the traveller away

## HUD: skills and quests

hud-skills-highest = The highest level
hud-skills-to-next = { $experience } experience to the next level
hud-skills-quests = Quests
hud-skills-quest-done = Completed.
hud-skills-quest-started = For { $giver }: { $tallies }.

## HUD: spellbook

hud-spellbook-cast-as = Cast as
hud-spellbook-teleport = Teleport
hud-spellbook-teleport-label = Cast as a teleport
hud-spellbook-teleport-tip = A spell takes you there.
hud-spellbook-gate = Gate
hud-spellbook-gate-label = Cast as a gate
hud-spellbook-gate-tip = For three times the runes, a spell opens a gate that anyone can use.
hud-spellbook-gate-to = Gate to { $place }
hud-spellbook-lead = Lead
hud-spellbook-lead-label = Cast as a lead
hud-spellbook-lead-tip = A longer cast takes along the party members near you who say Yes.
hud-spellbook-lead-to = Lead to { $place }
hud-spellbook-rune-cost = { $rune }: costs { $needed }, and you have { $held }.
hud-spellbook-needs-hint = Needs { $lacking }. { $hint }
hud-spellbook-level-needs = Level { $level }. Needs { $first }
hud-spellbook-casts-left = { $level }. Runes for { $casts }

## HUD: warnings

hud-warning-flee = Low health: run, or teleport
hud-warning-rest = Low health: rest
hud-warning-combat = In combat
hud-warning-teleblock = Teleblocked { $time }
hud-warning-zone = No teleport leaves { $zone }

## Maps

map-minimap = Minimap
map-north = N
map-wilds = The wilds
map-home-orb-tip = Home teleport
map-on-minimap = { $name } on the minimap
map-on-map = { $name } on the map
map-heading = World map
map-prompt =
    { $touch ->
        [1] Tap a place for the ways there.
       *[other] Click a place for the ways there.
    }
map-you = You
map-your-home = Your home
map-zone = { $zone }: no teleport leaves it
map-ways-to = Ways to { $place }
map-way-needs = Needs: { $lacking }
map-back = Back
map-zoom-in = Zoom in
map-zoom-out = Zoom out
map-zoom-tip =
    { $touch ->
        [1] Or pinch, and drag the map.
       *[other] Or turn the wheel, and drag the map.
    }
map-legend-party = Your party
map-legend-next = Next step
map-legend-quests = Quests
map-legend-home = Home
map-legend-marks = Your marks
map-legend-gates = Gates
map-legend-zone = No teleports out

## Maps: worlds

map-worlds = Worlds
map-worlds-prompt = Choose one, to teleport to this spot in that world.
map-worlds-cooldown = You can change worlds again in { $time }.
map-world-label = World { $world }: { $state }
map-world-players =
    { $count ->
        [one] { $count } player
       *[other] { $count } players
    }
map-world-down = Down
map-world-closing = Closing
map-world-here = { $people } · you are here
map-world-full = { $people } · full

## Dismissals

dismissal-version = This server runs another version of Farstep: it has { $server }, and you have { $client }. Install the server's version.
dismissal-version-page = This server runs another version of Farstep than this page. Reload the page.
dismissal-outdated = This server runs a newer version of Farstep ({ $server }). Update your game to join it.
dismissal-full = The server is full. Try again later.
dismissal-wrong-code = That claim code is wrong, has expired or has been used. Get a new one from /link on a device that has the character, or from the operator.
dismissal-nothing-to-claim = There is no character called { $name } for that code to claim. Check the name or, to make a new character, give no code.
dismissal-name-like-a-flag = A new name cannot begin with -. Choose another.
dismissal-piled-accents = That name has too many accents on one letter. Choose another.
dismissal-name-like-another = The name { $name } looks too much like another player's. Choose another.
dismissal-kicked = You were kicked from the server.
dismissal-kicked-for = You were kicked from the server. Reason: { $reason }
dismissal-registration-closed = This server takes no new characters now, and has none called { $name }. Check the name, or ask its operator for a code.
# $terms is a full stop, or a blank and then ban-for or ban-indefinite. ban-reason may follow.
dismissal-banned = You are banned from this server{ $terms }
dismissal-address-banned = Your address is banned from this server{ $terms }
ban-for = for { $time }.
ban-indefinite = until further notice.
ban-reason = Reason: { $reason }
dismissal-not-allowed = This server is only for the players on its list, and { $name } is not on it. Ask its operator to add you.
dismissal-renamed = The operator is renaming your character to { $name }. Reconnect to play on.
dismissal-taken-over = Your character has logged in from somewhere else.
dismissal-key-reset = The operator has reset your key. Log in again with --claim CODE.
dismissal-key-reset-page = The operator has reset your key. Log in again with their code.
dismissal-unreadable-save = The server cannot read your character's save. Please tell the operator.
dismissal-no-database = The realm's database is out of reach, so nobody can log in. Try again shortly.
dismissal-draining = This world is closing, and no other has room. Try again shortly.
dismissal-closing = This world is closing.
dismissal-bad-ticket = That ticket is forged, too old or used already.
dismissal-in-another-world = Your character is now in another world of this realm.
dismissal-stopping = The server is stopping. Your character is saved.
dismissal-stopping-unsaved = The server is stopping, and cannot save. Your latest play may be lost.
dismissal-stopping-saves-kept = The server is stopping while it cannot save. Your latest play is kept, and is saved when it starts again.
dismissal-stopping-saves-waiting = The server is stopping while its database is away. Your latest play is kept on this world, and is saved when it starts again. If you log in at another world before that, you go on from your last save.
dismissal-rewound = The realm's database has been set back to an earlier state, so this world is stopping. You will go on from what the database has.
dismissal-needs-code = The name { $name } is kept for a player whom the operator has given a code. If that is you, start once with --claim CODE.
dismissal-needs-code-page = The name { $name } is kept for a player whom the operator has given a code. If that is you, log in with the code.
dismissal-too-many-characters = Too many new characters have come from your address. Try again in an hour.
dismissal-slow-login = Your client took too long to log in.
dismissal-not-vouched-for = No world of this realm vouches for that pass, so it shows nothing.
dismissal-silent = Nothing was heard from your client for too long.
dismissal-flooding = Your client sent too many messages.
dismissal-oversized = Your client sent a message that is too large.
dismissal-nonsense = Your client sent a message that makes no sense.
dismissal-too-many-streams = Your client opened too many streams.
dismissal-not-reading = Your client has fallen too far behind what the server sends.
dismissal-foreign-page = This page belongs to another site, so it cannot join this server.

## What the other end of a connection did wrong. Each follows a subject, such as "The server".

breach-older-version = runs an older version of Farstep
breach-oversized = sent a message that is too large
breach-nonsense = sent something that makes no sense
breach-flooding = sent too much
breach-too-many-streams = opened too many streams
breach-not-reading = does not read what it is sent
breach-foreign-page = is a page of another site

## Causes, which end another message

cause-content-gone = the server no longer has it
cause-content-stalled = the server has stopped sending it
cause-content-forged = a file is not what the server said that it would be
cause-storage-full = this browser's storage for the site is full
cause-storage-refused = this browser lets the site store nothing

## Faults in what a player has typed

typed-bad-address = An address is HOST or HOST:PORT, such as 127.0.0.1:5750.
typed-host-not-found = Cannot find the server { $address }: { $cause }.
typed-host-without-address = it has no address
typed-empty-line = There is nothing in that line to say.
typed-long-line = A line holds { $most } characters, and that one has { $length }.
typed-bad-mark-name = A mark's name is 1 to { $most } characters that can be seen.
typed-name-taken = The name { $name } belongs to someone with another key. Choose another name. If it is yours, join with a code: from /link on a device that has the character, or from the operator's reset-key.
typed-bad-name = A name is 2 to 20 letters, digits, _ or -.
typed-bad-code = A code is four groups of five, made of digits and the letters a to f.

## Names and refusals that a server sends

server-no-such-gate = There is no such gate, or it has closed.
server-gate-to = Gate to { $name }
server-no-return = You have made no trip to return from.
server-no-teleport-item = { $name } is no teleport item.
server-no-such-item = There is no such item.
server-no-such-teleport = This world has no such teleport.
server-that-spot = that spot
server-no-mark = You have no mark called { $name }.
server-no-other-worlds = This server has no other worlds.
server-no-party = You are not in a party.
server-wilds = The wilds
server-north-of = North of { $name }
server-east-of = East of { $name }
server-south-of = South of { $name }
server-west-of = West of { $name }

## Advice

advice-prey = { $monster } (level { $level })
advice-tally = { $name }: { $done } of { $wanted }
advice-wear-heading = Dress for the road
advice-wear = Put on the { $item }, in your inventory.
advice-meet = Speak to { $giver }.
advice-gather = { $tally }. Dropped by: { $prey }. Open with a fireball.
advice-defeat = Defeat: { $prey }.
advice-defeat-or-reset = Defeat: { $prey }. If it fell without you, ask for a Reset.
advice-defeat-many = { $tally } defeated.
advice-reach = Make your way to { $place }.
advice-hand-in = Go back to { $giver }.
advice-train-heading = Next spell at Magic { $level }
advice-train = You have { $level }. Train on: { $prey }.
advice-by-home = Go home first: it saves a long walk.
advice-by-station = Take the { $station } to { $place }.
advice-by-gate = The way is through: { $gate }.

## Copies

copy-news-not-yours = { $space } is no longer yours here. You will be taken out in { $time }.
copy-news-taken-out = { $space } was no longer yours, so you have been taken outside.
copy-news-ended = { $space } has ended, or been reset, since you left. You are outside it.
copy-news-out-of-reach = { $space } is in a world that cannot take you now, so you have been taken outside.
copy-news-reset = { $space } has been reset. It starts afresh when you next go in.
copy-error-no-such-space = There is no space called { $space }.
copy-error-shared = { $space } is shared by everyone, and cannot be reset.
copy-error-untouched = { $space } is as it began, so there is nothing to reset.
copy-error-occupied = { $space } cannot be reset while anyone is in it.

## Gifts

gift-error-nothing = Hand over at least one.
gift-error-not-held = You do not have { $gift }.
gift-error-no-longer-held = { $name } no longer has { $gift }.
gift-error-too-far = { $name } is too far away. Stand within { $metres } m of each other.
gift-error-busy = One of you is busy. Try again in a moment.
gift-error-no-room = You have no room for { $gift }.
gift-error-saving-fails = Nothing can be handed over while saving fails. Try again later.
gift-error-undone = The gift of { $gift } could not be saved, so it stays with its giver.

## Linking a device

linking-code = Your code is { $code }. It works once, within { $left }. Join this server from the other device, with this character's name and the code. Give it to nobody else.
linking-most-devices = A character has at most { $most } devices, so the one that has gone longest without a login will be unlinked.
linking-own-server = This game runs on your own device, and would end if another took your character. Linking is for a server that you have joined.
linking-keys-reset = This character's keys have been reset. Claim it with the operator's code first.
linking-too-many = You have asked for too many codes. Try again in { $time }.
linking-not-saved = The server cannot save just now, so it gives no code. Try again shortly.
linking-no-randomness = The server cannot make a random code. Please tell the operator.

## Party news

party-member-offline = Offline
party-error-not-leader = Only the party's leader can do that.
party-error-not-a-member = { $name } is not in your party.
party-error-already-a-member = { $name } is in your party already.
party-error-in-another = { $name } is in another party.
party-error-still-in-one = You are in a party already. Leave it first.
party-error-full = The party is full: it holds { $most }.
party-error-stale = That invitation is out of date: { $name } is no longer in the party that it was for.
party-error-unsaved = Parties cannot change while saving fails. Try again later.
party-news-you-joined = You are in a party with { $names }.
party-news-names = { $others } and { $last }
party-news-joined = { $name } has joined the party.
party-news-you-left = You are no longer in the party.
party-news-left = { $name } is no longer in the party.
party-news-disbanded = The party has broken up.
party-news-you-lead = You lead the party now.
party-news-leads = { $name } leads the party now.
party-news-trip-off = { $name }'s trip is off, and nobody has paid.
party-news-stays-behind = { $name } stays behind: { $excuse }.
party-excuse-unanswered = no answer
party-excuse-declined = said No
party-excuse-gone = gone before the cast ended
party-excuse-dead = dead
party-excuse-busy = on another teleport
party-excuse-in-combat = in combat
party-excuse-teleblocked = teleblocked
party-excuse-held = held in { $zone }
party-excuse-too-far = too far from the portal
party-excuse-needs = needs { $needs }
party-excuse-short = short of { $needs }
party-excuse-already-there = already at { $place }
party-excuse-no-entry = not let into { $place }
party-excuse-no-copy = finds no room in { $place }
party-excuse-world-full = the world { $world } is full
party-excuse-world-unavailable = the world { $world } cannot be reached
party-excuse-left = no longer in the party
party-excuse-other =
    { $reason ->
        [not_a_traveller] not a traveller
        [hook_failed] hook failed
        [not_finite] not finite
        [out_of_range] out of range
        [already_there] already there
        [no_room] no room
       *[other] { $reason }
    }

## A crossing to another world that has failed

setback-rebuffed = You could not cross to the world { $world }, which said: "{ $words }"
setback-hindered = You could not cross to the world { $world }: { $why }.
setback-moved = You arrive in this one instead.
setback-stayed = You stay where you were.
setback-down = it is not running, or does not answer
setback-draining = it is closing
setback-incompatible = it runs another version
setback-full = it is full
setback-no-database = the realm's database is out of reach
setback-unreached = your game could not get through to it
setback-refused = it turned the traveller away

## Notices

notice-received = You receive { $count } × { $item }.
notice-level-reached = Your { $skill } level is now { $level }.
notice-unknown-quest = an errand
notice-quest-started = Quest started: { $quest }.
notice-quest-done = Quest completed: { $quest }.
notice-quest-requires = To begin this quest you need: { $needs }.
notice-banished = { $monster } banishes you. A friend's summons is the quick way back.
notice-unknown-hearth = here
notice-bound = Your home is now { $hearth }.
notice-old-hearth = Your old hearth
notice-unbound = { $hearth } is no longer your home.
notice-no-hearth = There is no hearth within reach.
notice-too-busy-to-bind = You can't bind your home while fighting or teleporting.
notice-bind-requires = To make your home here you need: { $needs }.
notice-hearth-gone = Your hearth at { $place } is gone.
notice-home-locked = To go home to { $town } you need: { $needs }.
notice-common-home = where everyone's does
notice-home-lost = { $lost } Home leads to { $fallback } instead.
notice-cannot-equip = You have no { $item } to wear.
notice-swapped = { $new } takes the place of { $old }, which is in your bag.
notice-too-far-to-talk = { $giver } is too far away to talk to.
notice-repaid = You are given back { $items }.
notice-gate-repaid = The server closed your gate before anyone used it, so you are given back { $items }.
notice-teleblocked = A spell blocks your teleports for { $time }.
notice-died = You have died.
notice-displaced = The world has changed where you stood, so you have been sent home.
notice-point-gone = That place is no more, so you are going home.
notice-discovered = You have discovered { $place }.
notice-marked = You mark this spot as { $name }.
notice-mark-moved = You move the mark { $name } here, from its old spot ({ $from }).
notice-unmarked = You forget the mark { $name }.
notice-marks-full =
    { $most ->
        [one] You can keep 1 mark. Forget one first, or use its name again.
       *[other] You can keep { $most } marks. Forget one first, or use its name again.
    }
notice-marks-over =
    { $most ->
        [one] You can keep 1 mark, and have { $held }. Forget { $forget } first, or use a name again.
       *[other] You can keep { $most } marks, and have { $held }. Forget { $forget } first, or use a name again.
    }
notice-too-busy-to-mark = You can't set a mark while fighting or teleporting.
notice-no-marks-in = You can't set a mark in { $zone }.
notice-not-online = { $name } is not online.
notice-no-such-player = There is no player called { $name }.
notice-not-yourself = That is you. Name another player.
notice-asked-already = You have asked { $name } already.
notice-too-many-offers = You have made too many offers. Try again in { $time }.
notice-no-offers-with-the-dead = No offer can be made while either of you is dead.
notice-offer-accepted = You have accepted { $name }'s offer already.
notice-offer-declined = You have declined { $name }'s offer.
notice-offer-expired = { $name }'s offer has expired.
notice-offer-left = { $name }'s offer ended when one of you left.
notice-offer-dead = { $name }'s offer ended when one of you died.
notice-offer-withdrawn = { $name } has withdrawn that offer.
notice-offer-lapsed = { $name }'s summons has lapsed, since they have moved on.
notice-offer-superseded = { $name }'s offer ended when they accepted yours.
notice-no-offer-from = You have no offer from { $name }.
notice-no-offer-to = You have no offer open to { $name }.
notice-no-offers-to-the-ignored = You are ignoring { $name }. Stop that before you make them an offer.
notice-offers-refused = { $name } has turned offers off.
notice-offers-on = Offers are on: players may ask to visit or summon you.
notice-offers-off = Offers are off: nobody outside your party may make you one.
notice-offer-held = { $name } cannot meet you just now. The offer stays open.
notice-on-a-visit = You are on your way to a player yourself. The offer stays open.
notice-visit-called-off = { $name } is not coming after all.
notice-too-many-lookups = You have named too many players who are not in this world. Try again in { $time }.
notice-too-many-lines = You are talking too fast. Try again in { $time }.
notice-muted = You are muted.
notice-muted-for = You are muted for { $time }.
notice-with-reason = { $sentence } Reason: { $reason }
notice-unmuted = You are no longer muted.
notice-ignoring = You are ignoring { $name }.
notice-not-ignoring = You are not ignoring { $name }.
notice-ignoring-too-many = You can ignore { $most } players. Stop ignoring one first.
notice-between-worlds = The realm's database is out of reach. Your character is safe, and arrives as soon as it is back.
notice-evacuated = This world is closing, so you are taken to { $world }.
notice-realm-out-of-reach = The other worlds cannot be reached just now.
notice-saving-fails = Your character cannot be saved: its storage is full or failing. Your play is kept in memory until that is mended.
notice-saving-works = Saving works again, and nothing was lost.
notice-gift-given = You hand { $to } { $gift }.
notice-gift-received = { $from } hands you { $gift }.

## Moderation

role-changed =
    { $role ->
        [admin] You are now an admin. Type /op help for your commands.
        [moderator] You are now a moderator. Type /op help for your commands.
       *[none] You no longer have a role.
    }
report-filed = Your report about { $name } has reached the moderators.
report-too-many = You have { $count } reports open already. A moderator will see to them.
report-not-saved = Your report could not be saved. Try again later.
report-made = [Report] { $from } about { $about }: { $text }
reports-waiting =
    { $count ->
        [one] One report is waiting. Type /reports to read it.
       *[other] { $count } reports are waiting. Type /reports to read them.
    }
rolled-back = The operator has put your character back as an earlier save has it.
stop-in = The server stops in { $time }. Your character will be saved.
drain-in = This world closes in { $time }. You will be taken to another.
stop-called-off = The server is not closing after all.
bulletin-close = Close
watch-faults = The saved files have faults. The game goes on as it was.
watch-warnings = The saved files are in effect, with warnings.
watch-reloaded = The saved files are in effect.

## A player's menu

player-menu-withdraw-offer = Withdraw offer
player-menu-visit = Visit
player-menu-visit-tip = Ask to go to { $player }. You pay { $price }.
player-menu-summon = Summon
player-menu-summon-tip = Ask { $player } to come to you. They pay { $price }.
player-menu-whisper = Whisper
player-menu-hand-over = Hand over
player-menu-make-leader = Make leader
player-menu-dismiss = Dismiss
player-menu-party-chat = Party chat
player-menu-leave-party = Leave party
player-menu-invite = Invite
player-menu-invite-tip = Ask { $player } to join your party.
player-menu-ignore = Ignore
player-menu-unignore = Unignore
player-menu-report = Report
player-menu-moderate = Moderation
player-menu-status = Status
player-menu-history = History
player-menu-tell = Tell
player-menu-mute = Mute
player-menu-kick = Kick
player-menu-ban = Ban
player-menu-close = Close

## Commands in chat

slash-help = Type to speak to those nearby, or start with / for a command. Tab completes a command or a name, and /help COMMAND explains one.
slash-ignored = You can't do that just now.
slash-error = error: { $cause }
slash-misspelt = there is no command { $name }; did you mean { $near }?
slash-unknown = there is no command { $name }; try help
slash-arguments = { $cause } (usage: { $usage })
slash-open-quote = a quote is not closed
slash-unreadable = that line cannot be read
console-not-in-world = you are not in the world
console-no-monster = no monster is in sight
console-no-whisper = nobody has whispered to you
console-no-quest = there is no such quest
console-no-item = there is no item { $item }
console-not-wearable = { $item } cannot be worn
console-long-command = a command may have { $most } bytes at most
console-no-reply = the server has not replied
console-who = { $count } online: { $names }
