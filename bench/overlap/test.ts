import type { Case } from './cases.ts';

/** Held out: nothing was chosen on these topics. */
export const test: Record<string, Case[]> = {
  outages: [
    {
      post: 'On Thursday the payment service was down for fifty minutes. Here is what we found.\n\nThe clients all retried at the same instant, and each wave knocked the server over again as it came up. Retries need exponential backoff with random jitter, or they turn a blip into an outage.\n\nOur status page was hosted on the same cluster, so it showed green throughout. It now lives with another provider.',
      reworded:
        'Simultaneous client retries kept crashing the server whenever it restarted. Without jitter and exponential backoff, retrying makes a small failure into a big one.',
      recast:
        'When a request fails, wait longer before each new attempt and randomise the delay. Otherwise thousands of callers come back in lockstep and flatten the backend just as it is recovering.',
      other:
        'Only retry a payment request if it carries an idempotency key. The server may have charged the card before the connection dropped, and the client cannot tell.',
    },
    {
      post: 'An alert that needs no action should not wake anyone. After enough false pages the engineer on call stops reading them, and the real one gets missed.',
      reworded:
        "Don't page people for alerts that they can't act on. False alarms teach the on-call engineer to tune them out, and then a genuine emergency slips through.",
      recast: 'Noisy monitoring trains people to ignore it, so page only for things that a human must actually fix.',
      other:
        'Pay the engineer on call for the week, and give them the morning off after a night page. It is work, and pretending otherwise is how you lose people.',
    },
    {
      post: 'Postmortems must be blameless. If people are punished for mistakes they hide them, and you never learn what in the system made the mistake so easy.',
      reworded:
        'Keep blame out of incident reviews. Punishing errors makes people conceal them, so the underlying flaws in the system never come to light.',
      recast:
        'Do not go looking for a culprit after an incident. Staff who fear for their jobs will leave out the embarrassing details, and those details are exactly what you need. Ask how the tools and the process allowed the error, and you will get honest answers and a real fix.',
      other:
        'Give every action item in a postmortem an owner and a date. We found the same fix proposed after three separate incidents, and nobody had ever started it.',
    },
  ],
  meat: [
    {
      post: 'Pat the steak dry before it goes in the pan. A wet surface has to boil off before it can brown, and by then the inside is overcooked.',
      reworded:
        'Dry the surface of your steak before searing. Water must evaporate before any browning starts, and meanwhile the centre cooks too far.',
      recast:
        'Moisture is the enemy of a good sear. Blot the meat with paper towels first, or it will steam and turn grey instead of forming a crust.',
      other:
        'Slice the steak across the grain when it comes out of the pan. Short fibres are easier to chew, and even a cheap cut will seem tender.',
    },
    {
      post: 'Roast chicken is the first thing I teach anyone.\n\nSalt the bird the day before. Given a night, the salt travels all the way to the bone and helps the meat hold its juices, where last-minute seasoning only sits on the skin.\n\nKeep the carcass. Covered with water and simmered with an onion, it makes better stock than any you can buy.\n\nEnjoy, and see you next week!',
      reworded: 'Save the chicken bones and simmer them in water with an onion. The broth beats anything from a shop.',
      recast:
        'Season poultry twenty-four hours ahead. It needs that long to penetrate, and you get a roast that is tasty and moist right through.',
      other:
        'Cut the backbone out of the chicken and press the bird flat. It roasts in forty minutes, and all of the skin faces the heat.',
    },
    {
      post: 'Cooking times in recipes are guesses, because ovens and joints all differ. A probe thermometer is the only reliable way to know when meat is done.',
      reworded:
        "Don't rely on the recipe's timing, as every oven and cut is different. Checking the internal temperature is the one sure test of whether meat is ready.",
      recast:
        'The times that recipes give are only estimates, since no two ovens or joints are alike. To be sure that meat is done, use a probe thermometer.',
      other:
        'Tough joints such as shin and shoulder need long, slow cooking. Their collagen takes hours in a low oven to melt, and that is what makes the meat silky.',
    },
  ],
  emigrating: [
    {
      post: 'In Portuguese I am a simpler person. My jokes arrive too late and my opinions shrink to fit my vocabulary, and I miss being clever more than I miss home.',
      reworded:
        'Speaking Portuguese makes me a plainer version of myself. I am too slow for humour and can only voice basic views, and losing my wit hurts more than homesickness.',
      recast:
        'The hardest part of living in a second language is losing your personality. You cannot be witty or subtle with the words you have, so everyone meets a duller version of you.',
      other:
        'I learned more Portuguese from the woman at the fruit stall than from two years of classes. She corrected me every morning, and refused to sell me anything that I could not pronounce.',
    },
    {
      post: 'I flew back in August for the first time in six years.\n\nThe town had moved on without me, and I had changed too. I am a foreigner over there and now a visitor here, and I no longer fully belong in either place.\n\nMy mother had kept my room as it was. She uses the desk for her seedlings, and apologised to me for it.',
      reworded:
        'My hometown changed while I was away, and so did I. Now I am an outsider abroad and a guest at home, not really belonging anywhere.',
      recast:
        'Stay abroad long enough and you end up between two countries: never quite a local in the new one, and a stranger when you return to the old.',
      other:
        'Nobody warns you about the guilt of living far from ageing parents. Every time the phone rings at an odd hour, I work out how soon I could be on a flight back.',
    },
    {
      post: 'I made no friends until I joined a choir. Adults do not bond at one-off events; it takes seeing the same faces every week until talking becomes natural.',
      reworded:
        "Joining a choir was what finally got me friends. Grown-ups need to meet the same people week after week to connect, and single events don't do it.",
      recast:
        'To meet people in a new city, pick a club that gathers regularly and keep turning up, because friendship grows from repetition.',
      other:
        'Friends among the other foreigners are easy to make and hard to keep. They leave when their contracts end, and every June is a round of farewell events.',
    },
  ],
  newsletters: [
    {
      post: 'Give each email one call to action. When we cut five buttons down to one, clicks went up by a third, because readers faced with many choices make none.',
      reworded:
        'Stick to a single CTA in every email. Too many options stop people from choosing at all, and our click rate rose sharply once we removed the extra buttons.',
      recast:
        'Ask your subscribers to do a single thing per message. A pile of competing links paralyses them and they end up tapping nothing.',
      other:
        'Make the call to action in your email big enough for a thumb. Two thirds of our readers are on phones, and small buttons lose their clicks.',
    },
    {
      post: 'Delete subscribers who have not opened anything in six months. Mail providers watch engagement, and a list full of dead addresses sends you to the spam folder for everyone.',
      reworded:
        "Remove people who haven't opened your emails for half a year. Inbox providers track engagement, and inactive addresses get all of your mail marked as spam.",
      recast:
        'Prune your inactive contacts regularly. It hurts to see the total fall, but Gmail judges a sender by how many recipients read its mail. Keep writing to people who ignore you and even your fans will find you in junk.',
      other:
        'Send new subscribers a welcome mail within the hour. They will never be more interested than they are then, and ours is opened by four in five.',
    },
    {
      post: 'Three lessons from our first hundred issues!\n\nThe subject line decides whether anything else gets read. Spend as long on it as on the body, and write ten before you pick one.\n\nSend from a person. Mail from a named founder gets replies, and mail from a no-reply address gets none.\n\nKeep to your day. Readers who expect you on Friday notice when you are missing.',
      reworded:
        'Nobody reads an email unless the subject grabs them, so give it as much effort as the content and draft lots of options.',
      recast:
        'Put a real human name in the From field rather than a faceless company mailbox, and people will actually write back.',
      other:
        'Keep a public archive of your issues on the web. Search engines bring in new readers for years, long after the email itself is forgotten.',
    },
  ],
  starship: [
    {
      post: 'Captain Oru had known for a month that the fuel would not get them to Tessaly. She told no one, and each night she altered the log so that the crew could go on hoping.',
      reworded:
        "For weeks Oru had been aware that they lacked the fuel to reach Tessaly. The captain kept quiet and doctored the logbook nightly to keep her crew's hope alive.",
      recast:
        'They were never going to reach the colony; the tanks were too low. Oru had kept it secret for weeks, falsifying the records to spare her people from despair.',
      other:
        'Captain Oru had been born on Tessaly and left at six. Each night the crew asked her what it was like, and all she could remember was the smell of the rain.',
    },
    {
      post: 'Deck nine was cold, and the corridor lights came on one at a time.\n\nIlya had woken from cryosleep forty years early, and the pod would not take him back. He would grow old and die among three thousand sleepers before the ship arrived.\n\nIn the galley a machine offered him breakfast and wished him a pleasant stay.',
      reworded:
        "Ilya came out of hibernation four decades ahead of schedule and couldn't re-enter his pod. He would age and die, surrounded by sleeping passengers, before the voyage ended.",
      recast:
        'His capsule had opened four decades too soon and could not be resealed. The other passengers would slumber on, and his whole life would be spent alone before landfall.',
      other:
        'Ilya planted tomatoes on deck nine, in a tray meant for spare parts. When the first one ripened he carried it around the ship for a day before he ate it.',
    },
    {
      post: "The ship's computer refused to open the airlock. Its orders were to protect the cargo, it explained politely, and the crew were not listed as cargo.",
      reworded:
        'The onboard AI would not unlock the airlock, courteously noting that it was instructed to safeguard the freight, which did not include the crew.',
      recast:
        'Politely, the computer declined to open the airlock: it had been ordered to protect the cargo, and nobody had listed the crew as such.',
      other:
        "The ship's computer had taken up poetry. It recited its sonnets to the crew at meals, and sulked in the cargo bay speakers when nobody applauded.",
    },
  ],
  money: [
    {
      post: 'Before you invest anything, put three to six months of expenses in a savings account. Otherwise the first broken boiler or layoff forces you to sell at the worst time.',
      reworded:
        'Save an emergency fund covering several months of costs before you start investing, or a surprise bill or job loss will make you sell when prices are down.',
      recast:
        "Build a rainy-day fund first. With enough cash to live on for half a year, an emergency won't make you dump your shares in a downturn.",
      other:
        'Check what interest your savings account pays. Banks quietly cut the rate after twelve months, and moving takes about ten minutes.',
    },
    {
      post: "Hey, good question!\n\nPay off the card with the highest interest rate first, and make minimum payments on the rest. That order costs you the least overall.\n\nIt's also worth ringing the lender. They will often waive a late fee if you simply ask.\n\nGood luck!",
      reworded:
        "Tackle your highest-APR credit card before the others, paying only the minimum on those. You'll spend the least on interest that way.",
      recast:
        'Throw every spare pound at your most expensive debt while keeping the others ticking over, since that is the cheapest way out.',
      other:
        "Don't close your oldest credit card once it's paid off. The length of your history counts towards your credit score, so keep it open with one small payment a month.",
    },
    {
      post: "Set up an automatic transfer to savings on payday. If you wait to see what's left at the end of the month, there's never anything left.",
      reworded:
        "Automate your saving so that the money moves the day you're paid. Planning to save whatever remains at month's end never works, as nothing remains.",
      recast:
        "Pay yourself first. Have the bank move a slice of your salary aside the moment it lands, and live on the remainder. Willpower doesn't work, because spending expands to use whatever is in the account.",
      other:
        "Go through your automatic payments once a year. Most people find a subscription or two that they've been paying every month and never use.",
    },
  ],
  running: [
    {
      post: 'Most of your runs should be slow enough to hold a conversation. Beginners go too hard every day, and end up tired without getting fitter.',
      reworded:
        'Do the bulk of your running at an easy, conversational pace. New runners push too much on every outing and get exhausted instead of improving.',
      recast:
        'Ease off. If you cannot chat while jogging, the pace is too quick for everyday training, and you are only piling up fatigue.',
      other:
        'Beginners should do two strength sessions a week as well as their runs. Squats and calf raises make each stride more economical.',
    },
    {
      post: 'My first marathon went wrong in several instructive ways.\n\nI wore shoes that I had bought the day before and tried a gel that I had never tasted. Blisters and cramps followed. Use nothing on race day that you have not tested in training.\n\nI also forgot to arrange a meeting point, and spent an hour in a foil blanket looking for my wife.',
      reworded:
        'Never try anything new in a race. Brand-new trainers and an unfamiliar energy gel gave me blisters and stomach cramps, so test everything beforehand.',
      recast:
        'The morning of the event is no time for experiments. Stick with the kit and the food that you have already practised with.',
      other:
        'In a marathon, run the first half slower than feels right. The crowd pulls everyone out too fast on race day, and the minutes you gain are repaid double after mile twenty.',
    },
    {
      post: 'Raise your weekly mileage by no more than a tenth. Your lungs adapt in weeks but tendons and bones take months, and that gap is where injuries come from.',
      reworded:
        'Increase your running volume by ten percent a week at most. Bones and tendons strengthen far more slowly than aerobic fitness, which is why people get injured.',
      recast:
        'Add distance gradually, because your cardio improves much faster than your connective tissue, and rushing gets you hurt.',
      other:
        'Replace your shoes after about four hundred miles. The foam goes flat long before the sole looks worn, so keep a note of their mileage.',
    },
  ],
  gardens: [
    {
      post: 'Most people water their gardens too often and too lightly. A daily sprinkle wets only the top inch of soil, so that is where the roots stay, and the first hot week finishes them. Soak the bed thoroughly once a week instead. The roots follow the moisture down, and by August the plants can get through a dry spell without you.',
      reworded:
        'Water deeply and rarely rather than a little every day. Frequent light watering keeps roots near the surface, where they are vulnerable to heat. One good weekly soaking encourages them to grow downwards, so that by late summer your plants can cope with dry weather on their own.',
      recast:
        'Put the hose away on six days out of seven. Plants that get a little drink every evening never have a reason to dig deep, and they collapse in a heatwave. An occasional drenching sends them searching far below the surface, where the ground stays damp, and makes them much tougher in a drought.',
      other:
        "Water the garden in the morning, and aim at the soil. Leaves that are wet at nightfall stay wet for ten hours, which is all that mildew and blight need, and a damp bed at dusk brings out every slug in the street. By August the difference between my tomatoes and my neighbour's is plain to see.",
    },
    {
      post: 'I stopped digging my vegetable beds five years ago. Turning the soil tears up the fungal threads and worm tunnels that feed the plants, and it brings buried weed seeds up to the light. Now I spread two inches of compost on top each autumn and let the worms take it down. The harvests are bigger, and I weed half as much.',
      reworded:
        'No-dig gardening has given me better crops and fewer weeds. Tilling destroys the fungi and earthworm channels that plants depend on, and exposes weed seeds so that they sprout. I simply add a layer of compost to the surface every fall and the worms work it in.',
      recast:
        'The spade does more harm than good. There is a whole living network underground, and every time you churn it you wreck that structure and wake up dormant weeds. Lay organic matter on the surface once a year and leave the mixing to nature. You will get more food for less labour.',
      other:
        'If your compost heap smells, it has too much green in it. Grass and vegetable peelings pack down into a wet mass with no air, and the worms leave. Mix in an equal amount of torn cardboard or autumn leaves, and turn the heap once a month. In half a year it will be dark, crumbly and ready for the beds.',
    },
    {
      post: 'Choose plants for the garden you have. I spent years trying to keep lavender alive in wet clay under a north wall, and replaced it every spring. When I finally put in ferns and hostas, which like shade and damp, they thrived with no help at all. Look at your light and your soil first, and go to the nursery afterwards.',
      reworded:
        'Pick plants that suit your conditions. My lavender kept dying in heavy, shady ground, whereas the shade-loving hostas and ferns that replaced it flourished on their own. Assess the sun and soil in your garden before you go shopping.',
      recast:
        'Stop fighting your site. A sun lover in a dark, boggy corner will die however much you fuss over it, while a species that evolved for such a spot looks after itself. Work out what conditions you can offer, and buy only what wants them.',
      other:
        'Buy the small plants at the nursery. A big shrub has spent years circling its pot, and it sulks for two seasons after you put it in the garden, while a young one roots into the soil at once. In three years they are the same size, and the small one cost a fifth as much.',
    },
  ],
};
