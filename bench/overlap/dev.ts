import type { Case } from './cases.ts';

/** The topics on which the method and its thresholds were chosen. */
export const dev: Record<string, Case[]> = {
  databases: [
    {
      post: 'Our orders table passed two hundred million rows in March, so I spent a week reading query plans.\n\nEvery index you add makes writes slower. The database has to update each one on every insert, so a table with twelve indexes does thirteen writes for one row. Drop the ones that no query uses.\n\nThe other surprise was how stale our statistics were. The planner believed that a table of millions held four hundred rows, and chose nested loops accordingly.',
      reworded:
        'Each additional index slows down your writes, since all of them must be updated whenever a row is inserted. Get rid of any that your queries never touch.',
      recast:
        'Indexes are not free. Reads get quicker, but each new record must also be entered in all of them, and ingest speed pays for it. If nothing ever looks at an index, remove it.',
      other:
        'Column order matters in a composite index. The database can only use the index from its leftmost column, so put the column that every query filters on first and the range column last.',
    },
    {
      post: 'A backup that you have never restored is only a hope. We learned this when six months of nightly dumps turned out to be empty files. Now a job restores the latest one into a scratch server every Monday.',
      reworded:
        "You can't trust a backup until you have tried restoring it. Ours were blank for half a year before anyone noticed, so we now run an automatic test restore weekly.",
      recast:
        'Until you have actually recovered your data from a backup, you cannot know that it works, so rehearse recovery on a schedule.',
      other:
        'Keep your backups in a different account from production. An attacker who gets the database password should not be able to delete the nightly dumps as well.',
    },
    {
      post: 'Never rename a column in one deploy. Add the new column, write to both, backfill, move the reads, and only then drop the old one. At every step the old and the new code can both run.',
      reworded:
        'To rename a column safely, spread it over several releases: create the new one, dual-write, backfill, switch reads over, then remove the old one, so that both versions of the code keep working.',
      recast:
        'Schema changes should go in stages. First create the replacement field and have the application fill it alongside the original. Copy the history over, switch the readers, and delete the original last. That way no release is ever incompatible with the one before it, and you can roll back whenever you like.',
      other:
        'Name your columns for what they hold, with the unit. A column called timeout has caused us two outages, and a column called timeout_ms has caused none.',
    },
  ],
  bread: [
    {
      post: 'Weigh your flour. A cup can hold anything from 120 to 160 grams depending on how you scoop it, which is the difference between a tender loaf and a brick.',
      reworded:
        'Measure flour by weight rather than in cups. The amount in a cup varies hugely with how it is filled, and that can turn a soft loaf into a heavy one.',
      recast:
        'Buy a kitchen scale before you bake again. Measuring by volume is so inconsistent that the same recipe comes out light one day and dense the next.',
      other:
        'Bread flour has more protein than plain flour, about 13 grams in every 100, and that is what gives a loaf its chew. For a tender sandwich loaf, mix the two.',
    },
    {
      post: 'This is the loaf I make every Sunday, and the one my neighbours ask about.\n\nShape the dough in the evening and leave it in the fridge overnight. The cold slows the yeast while the bacteria keep working, and the bread tastes far deeper for it.\n\nBake it in a lidded cast iron pot. The trapped steam keeps the crust soft long enough for the loaf to spring, and then turns it glossy.\n\nHappy baking!',
      reworded:
        'Use a Dutch oven with the lid on. It holds in the steam, so the bread can rise fully before the crust hardens, and it comes out shiny.',
      recast:
        'For more flavour, give it time. A long, chilled proof of twelve hours or so develops a complexity that a quick rise on the counter never will.',
      other:
        'Do not keep baked bread in the fridge. The cold makes the starch crystallise, and the loaf goes stale overnight. Slice it and freeze it instead.',
    },
    {
      post: 'Let the loaf cool for at least an hour before you cut it. The inside is still setting, and slicing it hot leaves you with a gummy crumb.',
      reworded:
        "Don't slice bread straight from the oven. It needs an hour or so of cooling to finish setting, or the middle will be sticky.",
      recast:
        'I know it smells wonderful, but wait an hour before slicing. The crumb has not set yet, and bread that is cut hot turns gummy inside.',
      other:
        'Cut the top of the loaf with a razor just before it goes in the oven. Without a slash it will burst at its weakest seam.',
    },
  ],
  grief: [
    {
      post: 'I had braced myself for the birthdays and for Christmas. What undid me was a Tuesday in the supermarket, reaching for the marmalade that only my father ate. Grief ignores the calendar and waits in the small things.',
      reworded:
        'I expected the holidays to be the hard part of losing Dad, but grief hit hardest on a normal weekday, when I saw his favourite jam in the grocery store.',
      recast:
        'The anniversaries are survivable, because you see them coming. It is the ordinary moments that ambush you: his brand of soap on a shelf, and suddenly you are crying in a shop.',
      other:
        'After my father died, I found that I was angry with him, and nobody had told me that grief could include that. He had ignored the symptoms for a year, and I have not finished forgiving him.',
    },
    {
      post: 'People kept saying to let them know if I needed anything. I never did, because I could not think. The friend who helped was the one who turned up with soup and took the bins out without asking.',
      reworded:
        'Everyone told me to call if there was anything I needed, and I was too numb to ask. The real help came from a friend who simply arrived with food and did the chores.',
      recast:
        'When someone is bereaved, skip the open-ended offer of help. They are too exhausted to come up with a task for you. Just pick something practical, like dinner or the laundry, and do it.',
      other:
        'Friends stopped saying her name, because they were afraid of reminding me. I had not forgotten. What I wanted most was for people to tell me stories about her.',
    },
    {
      post: 'It is five years this spring.\n\nThe loss has not shrunk, whatever they promised. My life has grown larger around it, with new work and new people, so that it takes up less of the whole.\n\nI still have her coat. It hangs by the door, and guests assume that it is mine.',
      reworded:
        "They say that a loss gets smaller with time, but mine hasn't. Instead my life expanded around it, and now it fills a smaller share.",
      recast: 'Sorrow stays the same size; you just gradually build a bigger life around it.',
      other:
        'My brother and I lost the same mother and mourned in opposite ways. He went back to work in a week, and for years I mistook that for not caring.',
    },
  ],
  pricing: [
    {
      post: 'Offer three plans. Most buyers avoid the cheapest and the dearest, so the top tier exists mainly to make the middle one look reasonable.',
      reworded:
        'Have three pricing tiers. Customers tend to shun both extremes, and the most expensive plan is really there so that the middle plan seems like a good deal.',
      recast:
        'Put an expensive premium package on your pricing page even if nobody buys it. It anchors expectations, and customers then settle happily on the mid-priced option.',
      other:
        'Name your three plans after the buyers they are for. Freelancer, Team and Company tell people where they belong, and Silver, Gold and Platinum do not.',
    },
    {
      post: 'Stop running discounts! Every sale teaches your customers to wait for the next one, and soon nobody pays full price.',
      reworded:
        'Constant discounting trains buyers to hold out for another sale, until no one is willing to pay the regular price.',
      recast:
        'Frequent promotions backfire. Shoppers learn that another markdown is always around the corner, so they hold off buying until it comes. We watched our ordinary weeks dry up within a year of starting monthly coupons.',
      other:
        'When you raise prices, tell existing customers two months ahead and say why. Nobody likes paying more, but it is the surprise that makes them cancel.',
    },
    {
      post: 'Here is what four years of selling software taught us.\n\nSet your price by what the product is worth to the customer, and forget what it cost you to make. A script that saves a firm ten thousand a month is cheap at one thousand, even if you wrote it in a weekend.\n\nAnd publish the number. A button that says "contact sales" loses everyone who was only mildly curious.',
      reworded:
        'Show your prices publicly. Casual visitors leave when they have to talk to a salesperson to learn the cost.',
      recast:
        'Charge for the value that you deliver. Clients do not care how many hours went into it, only how much money it makes or saves them.',
      other:
        'Know what each customer costs you to serve. Our cheapest product brought in nine dollars a month and used fourteen in support time, so every sale lost money.',
    },
  ],
  lighthouse: [
    {
      post: 'Maren climbed the stairs each dusk and lit the lamp, though no ship had passed in eleven years. If she stopped, she would have to admit that her brother was not coming home.',
      reworded:
        'Every evening Maren went up the tower to light the lamp, although ships had stopped coming years ago, because giving up meant conceding that her brother would never return.',
      recast:
        'The sea lanes had been empty for a decade, yet every evening she kindled the beacon. Letting it go dark would mean accepting that her brother had drowned.',
      other:
        'Maren counted the oil cans at the foot of the stairs. Eleven left, and the supply ship was not due until spring. She would have to burn the furniture to stay warm.',
    },
    {
      post: 'The storm broke a little after midnight and took the boathouse roof with it.\n\nIn the morning there was a stranger on the shingle, half drowned, with a brass key clenched in his fist. He could not remember his name or what the key opened.\n\nThe gulls came back around noon and quarrelled over the wreckage as if nothing had happened.',
      reworded:
        'Next morning an unknown man lay nearly drowned on the shore, clutching a key made of brass. He had forgotten who he was and what it unlocked.',
      recast:
        'At dawn she found a man washed up on the beach, barely alive and gripping a small key. Who he was, and which lock it fitted, he had no idea.',
      other:
        'The stranger proved handy with a saw. By the end of the week he had built a new table, and he whistled while he worked, which Maren found unbearable.',
    },
    {
      post: 'The letter from the Admiralty was brief. The light would be replaced by a machine in June, and the keeper was to leave the island by the first boat.',
      reworded:
        'A short Admiralty letter announced that the lighthouse would be automated in June and that its keeper had to depart on the next boat.',
      recast:
        'The Admiralty wrote only a few lines: in June a machine would take over the light, and the keeper must be off the island on the first boat.',
      other:
        'The first keeper of the light had been a convict, sent to the island by the Admiralty in place of a hanging. His initials were still cut into the rail.',
    },
  ],
  sleep: [
    {
      post: "Honestly the biggest thing is getting up at the same time every day, weekends too. Lie-ins shift your body clock, and that's why Sunday night is so awful.",
      reworded:
        'Wake up at a consistent hour, even on weekends. Sleeping in throws off your internal clock and makes it hard to fall asleep on Sunday.',
      recast:
        "Keep your alarm fixed seven days a week. Sleeping late on Saturday is basically giving yourself jet lag, and you'll pay for it on Monday.",
      other:
        "Honestly, if you sleep eight hours every day and still wake up feeling awful, ask a doctor about sleep apnoea. That's doubly true if you snore.",
    },
    {
      post: "If you've been lying awake for twenty minutes, get out of bed and do something dull until you're sleepy. Otherwise your brain learns that bed is the place where you worry.",
      reworded:
        "When you can't sleep after about twenty minutes, leave the bed and do something boring until you feel tired, or you'll teach yourself to link bed with anxiety.",
      recast:
        "Can't drop off? Don't stay there tossing and turning. Go read in another room and come back when you're drowsy, so you keep associating the mattress with rest.",
      other:
        "If you worry in bed, try writing tomorrow's to-do list before you turn in. Your brain stops rehearsing things once they are on paper.",
    },
    {
      post: 'Hi Sam,\n\nCoffee hangs around much longer than you think. Half of a 4 pm cup is still in your system at ten, so make lunchtime your last one.\n\nAlso check the thermostat. Most people sleep best at around 18 degrees, because the body has to cool down to drift off.\n\nHope that helps!',
      reworded: 'Keep your bedroom cool, about 18 degrees. Your body temperature needs to drop for you to fall asleep.',
      recast: 'Cut out caffeine after noon, since it takes many hours to wear off.',
      other:
        'Wine helps you drift off but wrecks the second half of the night. As your system clears the alcohol you rebound, and that is the 3 am waking.',
    },
  ],
  reviews: [
    {
      post: 'Keep pull requests small. A reviewer will find ten problems in fifty lines and none in two thousand, because past a certain size people skim and approve.',
      reworded:
        'Smaller PRs get better reviews. People catch plenty of issues in a short change, but give them thousands of lines and they just glance and sign off.',
      recast:
        'Huge diffs get rubber-stamped. Nobody can concentrate through forty changed files, so if you want real feedback, split the work into pieces that can be read in a few minutes.',
      other:
        'Review pull requests within a day. While the author waits for a reviewer the branch goes stale, and they forget why they wrote those lines.',
    },
    {
      post: 'We looked through a year of review comments and sorted them by kind.\n\nA third were about formatting. That is work for a machine: run a formatter and a linter in CI, and let people spend their attention on design and logic.\n\nThe most useful comments were questions. Asking what happens when the list is empty teaches more than announcing a bug.',
      reworded:
        'Leave formatting to automated linters in the build pipeline, so that human reviewers can concentrate on logic and architecture.',
      recast:
        'Humans should not be arguing over tabs and brace placement in code review. Automate style checks so that reviewers can focus on whether the thing is correct.',
      other:
        'Mark which review comments block the merge and which are optional. Without a label, a junior author treats every passing thought as an order.',
    },
    {
      post: 'The description of a change should say why it was made. The diff already shows what changed, and in two years the reason is the only thing anyone will be looking for.',
      reworded:
        'Explain the why in your change description. What was changed is visible in the diff, and the reasoning is what people will need years later.',
      recast:
        'Use the commit message to explain your motivation. Anyone can see from the code what you did, but a future maintainer cannot recover why you did it.',
      other:
        'Read your own diff before you ask anyone else to. You will find the debug line and the file that you changed by accident, and save a round trip.',
    },
  ],
  remote: [
    {
      post: 'Remote teams live or die by what they write down. In an office, a decision made in the corridor spreads by itself, because people overhear it. When everyone is in a different city, a decision made on a call is known only to those who were on it. So we have a rule: if it is not in a shared document, with the reasons, it has not been decided. It felt bureaucratic for a month, and now nobody would go back.',
      reworded:
        'Written records are essential when a team works remotely. Office workers pick up decisions by overhearing them, but with people spread across locations, only the attendees of a meeting know its outcome. Our policy is that nothing counts as decided until it is documented, along with the reasoning. At first that seemed like red tape, but everyone has come to value it.',
      recast:
        'A distributed company has no water cooler to carry news around. Whatever two people agree over video stays between the two of them, and a colleague six time zones away carries on with the old plan. The cure is dull but effective. Record each conclusion where everyone can find it, explain how you got there, and treat anything unrecorded as still open.',
      other:
        "Remote teams should meet in person twice a year. We spend what we save on an office on flying everyone to one city, and we plan almost no work for the week. People who have cooked dinner together read each other's messages more kindly afterwards, and the effect lasts about six months. It looked extravagant in the budget, and now nobody would cut it.",
    },
    {
      post: 'The danger of working from home is not that you will slack off but that you will never stop. The laptop is always ten steps away, and there is no commute to mark the end of the day. I was answering messages at eleven at night before I noticed. Now I shut the computer in a drawer at six and walk around the block, and when I come back in I am home.',
      reworded:
        'People who work from home tend to overwork rather than laze about, since the computer is always nearby and no journey home signals that the day is over. After catching myself replying to chats late at night, I began putting my laptop away at six and taking a short stroll to separate work from the evening.',
      recast:
        'Managers worry that people at home do too little, when the real risk is burnout. With the office in your living room, the job seeps into every evening. You need to invent a boundary that the train ride used to give you: some small closing ritual, at a fixed hour, after which the machine is out of sight.',
      other:
        'If you are working from home for good, spend real money on the chair and the screen. I did a year hunched over a laptop at the kitchen table, and by the end of each day my neck hurt too much to turn. A monitor at eye level and a proper seat cost less than the physiotherapy did. Most employers will pay if you ask.',
    },
    {
      post: 'Remote work is hardest on junior people. Seniors already know the job and whom to ask, but a graduate learns by watching, and there is nothing to watch in a chat window. They also hesitate to interrupt someone whom they cannot see. We now pair every new starter with an experienced colleague for two hours a day, with screens shared, for the first three months.',
      reworded:
        'Entry-level staff suffer most from being remote, because they learn by observing others and are reluctant to disturb colleagues online, while senior employees already know their way around. Our answer is daily screen-sharing sessions between each new hire and a seasoned teammate during their first quarter.',
      recast:
        'Those at the start of their careers lose the most when the office goes away. They used to absorb the trade by sitting near veterans, and now they get stuck alone and are too shy to send a message. Apprenticeship has to be scheduled on purpose, as daily sessions side by side with a mentor.',
      other:
        'Remote work changed whom we can hire. We used to choose among the people who lived within an hour of the office, and we lost the experienced ones to bigger firms. Now a senior engineer in a small town, or a parent who cannot commute, is as easy to employ as anyone. Applications for each job have tripled in three years.',
    },
  ],
};
