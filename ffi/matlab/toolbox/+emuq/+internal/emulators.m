function [bytes, inputs, outputs] = emulators(em)
    % EMULATORS  The saved bytes of an emulator, or of a cell array or struct with one per output.
    if isstruct(em) && isscalar(em)
        outputs = fieldnames(em)';
        em = struct2cell(em);
    else
        if ~iscell(em)
            em = {em};
        end
        outputs = arrayfun(@(k) sprintf('output%d', k), 1:numel(em), 'UniformOutput', false);
    end
    if isempty(em)
        error('emuq:shape', 'em holds no emulator');
    end
    bytes = cell(1, numel(em));
    for k = 1:numel(em)
        fields = emuq.internal.unpack('em', em{k}, 'emulator');
        bytes{k} = fields.bytes;
        if k == 1
            inputs = fields.inputs;
        elseif ~isequal(fields.inputs, inputs)
            error('emuq:name', 'every emulator in em must have the same inputs, in the same order');
        end
    end
end
