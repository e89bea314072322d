// What "Try an example" fills in. The text never says what Hermes is, so one fact changes a verdict.

export const EXAMPLE = {
  source: `# Incident report, 14 March

Hermes crashed at 2 am and was down for 40 minutes. The cause was an expired certificate.

## Impact

- No customer data was lost.
- 212 invoices were sent a day late.

## Next steps

Priya will automate certificate renewal by the end of April.`,
  response:
    "The billing service crashed at 2 am. An expired certificate was the cause. " +
    "Some customer data was lost. Affected customers will get a refund.",
  claim: "The billing service crashed at 2 am.",
  question: "What caused the crash?",
};
