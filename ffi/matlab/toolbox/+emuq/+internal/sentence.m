function text = sentence(topic, block, varargin)
    % SENTENCE  The core's words on a topic, from a block or from the further arguments.
    constants = emuq.internal.constants();
    text = emuq_gateway([topic '_sentence'], block, varargin{:}, constants.MCMC_SENTENCE_SIZE);
end
