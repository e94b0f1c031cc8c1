function parts = emulator_parts(em)
    % EMULATOR_PARTS  The emulators that another is made of.
    %   PARTS = emuq.emulator_parts(EM) is a cell array, with an emulator for each independent
    %   output, each principal component, or each regime that is not constant.
    %
    %   See also emuq.emulate, emuq.emulate_field, emuq.emulate_regimes.
    em = emuq.internal.unpack('em', em, 'emulator');
    parts = emuq.internal.parts(em.bytes);
    about = struct('inputs', {em.inputs}, 'outputs', {{'y'}}, 'dropped', zeros(1, 0));
    for k = 1:numel(parts)
        if strcmp(em.form, 'independent')
            about.outputs = em.outputs(k);
        end
        parts{k} = emuq.internal.emulator(parts{k}, about);
    end
end
